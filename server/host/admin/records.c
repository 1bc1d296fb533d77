// The admin API's operations on what --data keeps. They wait for the disk, on a thread of the pool.
#include "host/admin/call.h"

#include "host/http/replay_route.h"
#include "replay/disk/folder.h"
#include "replay/format.h"
#include "text/suggestions.h"

#include <string.h>

static json_t *fail_to_read(tbx_call *call, const tbx_error *error) {
    return tbx_call_fail(call, MHD_HTTP_SERVICE_UNAVAILABLE, "storage", "%.400s", error->text);
}

static json_t *find_results(tbx_call *call, const tbx_results_query *query) {
    tbx_error error;
    json_t *page = tbx_store_results(call->admin->store, query, &error);
    return page ? page : fail_to_read(call, &error);
}

json_t *tbx_api_list_results(tbx_call *call) {
    return find_results(call, &(tbx_results_query){.limit = tbx_whole_argument(call, "limit"),
                                                   .before = tbx_whole_argument(call, "before"),
                                                   .match = tbx_text_argument(call, "match"),
                                                   .player = tbx_text_argument(call, "player")});
}

json_t *tbx_api_show_result(tbx_call *call) {
    const char *id = tbx_text_argument(call, "id");
    json_t *page = find_results(call, &(tbx_results_query){.limit = 1, .id = id});
    if (!page) return NULL;
    json_t *result = json_incref(json_array_get(json_object_get(page, "results"), 0));
    json_decref(page);
    if (result) return result;
    return tbx_call_fail(call, MHD_HTTP_NOT_FOUND, "no_such_result", "no round has the id \"%.80s\"", id);
}

json_t *tbx_api_leaderboard(tbx_call *call) {
    static const char *const orders[] = {
        [TBX_BY_WINS] = "wins", [TBX_BY_SCORE] = "score", [TBX_BY_BEST] = "best"};
    const char *game = tbx_text_argument(call, "game"), *order_name = tbx_text_argument(call, "order");
    int order = order_name ? tbx_find_or_suggest(&(tbx_suggestion){order_name}, orders, TBX_COUNT(orders))
                           : TBX_BY_WINS;
    if (order < 0)
        return tbx_call_fail(call, MHD_HTTP_BAD_REQUEST, "bad_request",
                             "order: expected wins, score or best");
    tbx_game_version *version = tbx_hub_game_version(call->admin->hub);
    tbx_leaderboard_query query = {game ? game : version->game.name, order, tbx_whole_argument(call, "limit"),
                                   tbx_whole_argument(call, "offset")};
    tbx_error error;
    json_t *board = tbx_store_leaderboard(call->admin->store, &query, &error);
    tbx_game_version_release(version);
    return board ? board : fail_to_read(call, &error);
}

// Sorts by id, which begins with the round's date. Unlike the time of the last write, it never changes
// between pages.
static int newest_first(const void *a, const void *b) {
    return strcmp(((const tbx_replay_entry *)b)->id, ((const tbx_replay_entry *)a)->id);
}

static json_t *describe_replay(const tbx_replay_entry *replay) {
    // clang-format off
    return json_pack("{ss sI so ss++ ss+}",
        "id", replay->id,
        "bytes", (json_int_t)replay->bytes,
        "written_at", tbx_json_date(replay->written_at_ms),
        "file", TBX_REPLAYS_PATH, replay->id, TBX_REPLAY_SUFFIX,
        "link", "/?replay=", replay->id);
    // clang-format on
}

json_t *tbx_api_list_replays(tbx_call *call) {
    const char *before = tbx_text_argument(call, "before"), *last = NULL, *next = NULL;
    size_t limit = (size_t)tbx_whole_argument(call, "limit");
    tbx_replay_entries entries = tbx_list_replays(call->admin->replays);
    TBX_SORT(&entries, newest_first);
    json_t *replays = json_array();
    TBX_EACH (tbx_replay_entry, entry, &entries) {
        if (before && strcmp(entry->id, before) >= 0) continue;
        if (json_array_size(replays) == limit) {
            next = last;
            break;
        }
        json_array_append_new(replays, describe_replay(entry));
        last = entry->id;
    }
    json_t *page = json_pack("{so ss?}", "replays", replays, "next", next);
    free(entries.items);
    return page;
}
