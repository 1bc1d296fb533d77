// One call of the admin API, as its handler sees it, and the handlers themselves.
#ifndef TBX_HOST_ADMIN_CALL_H
#define TBX_HOST_ADMIN_CALL_H

#include "host/admin/admin.h"
#include "host/admin/json_reply.h"
#include "session/admin_ops.h"

typedef struct {
    tbx_admin *admin;
    json_t *arguments; // from the path, and the query or the body: checked, and with their defaults

    // For an operation on a match. `room` is NULL while its first player is still on the way.
    tbx_match_entry entry;
    tbx_room *room;
    tbx_lease *lease; // for a handler that waits for the store
    int64_t asked_at; // for a handler that waits: a tick, or TBX_NONE

    unsigned status;
    const char *error_code;
    char error_message[512];
} tbx_call;

// Returns the answer, or NULL after tbx_call_fail. A handler that returns NULL without failing is called
// again a tick later.
typedef json_t *tbx_handler(tbx_call *call);

// Records the call's error, and returns NULL.
TBX_PRINTF(4)
json_t *tbx_call_fail(tbx_call *call, unsigned status, const char *code, const char *format, ...);

// Returns NULL after failing the call. Otherwise, tbx_worker_unlock must follow.
tbx_server *tbx_call_lock_worker(tbx_call *call, size_t worker);

// Sets `entry` to that of the match that the path names, or fails the call.
bool tbx_call_find_match(tbx_call *call);

// Returns NULL if the argument was not given and has no default.
static inline const char *tbx_text_argument(const tbx_call *call, const char *name) {
    return json_string_value(json_object_get(call->arguments, name));
}

static inline int64_t tbx_whole_argument(const tbx_call *call, const char *name) {
    return json_integer_value(json_object_get(call->arguments, name));
}

// RFC 3339, in UTC.
json_t *tbx_json_date(int64_t date_ms);

// server.c
tbx_handler tbx_api_status, tbx_api_drain, tbx_api_restart;

// matches.c
tbx_handler tbx_api_list_matches, tbx_api_create_match, tbx_api_show_match, tbx_api_watch_match;
tbx_handler tbx_api_pause_match, tbx_api_resume_match, tbx_api_end_match, tbx_api_kick_player;
tbx_handler tbx_api_find_players;

// saved.c
tbx_handler tbx_api_show_saved, tbx_api_delete_saved;

// records.c
tbx_handler tbx_api_list_results, tbx_api_show_result, tbx_api_leaderboard, tbx_api_list_replays;

#endif
