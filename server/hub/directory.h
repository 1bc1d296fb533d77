// Which worker has which match, and whose each seat is. A seat is claimed here first, so two workers never
// give away the same one. A client that claims one on another worker gets a ticket to show there.
#ifndef TBX_HUB_DIRECTORY_H
#define TBX_HUB_DIRECTORY_H

#include "hub/limits.h"
#include "hub/metrics.h"
#include "hub/sources.h"
#include "hub/used_tokens.h"
#include "wire/unpack.h"

#include <pthread.h>

#define TBX_SHUTTING_DOWN "the server is shutting down"
#define TBX_CANNOT_RESUME "the connection was lost for too long, or the match has ended"

typedef struct tbx_hub tbx_hub;

typedef enum { TBX_TO_PLAY, TBX_TO_WATCH, TBX_PURPOSE_COUNT } tbx_purpose;

// What a match tells the directory of itself, whenever it changes.
typedef struct {
    int64_t state, round, bots;
    int64_t seats[TBX_PURPOSE_COUNT];
} tbx_match_status;

typedef struct {
    char code[TBX_CODE_LENGTH + 1];
    bool is_private;
    bool is_running; // its worker has started it, and will withdraw it
    size_t worker;
    int64_t opened_at_ms;             // since 1970
    int64_t taken[TBX_PURPOSE_COUNT]; // by those away and those on their way too
    tbx_match_status status;
} tbx_match_entry;

typedef TBX_ARRAY(tbx_match_entry) tbx_match_entries;

// A join, once it has been checked.
typedef struct {
    char name[TBX_MAX_NAME + 1], player[TBX_MAX_LABEL + 1], team[TBX_MAX_NAME + 1];
    char code[TBX_CODE_LENGTH + 1]; // in capitals; empty for any match
    tbx_purpose purpose;
    bool creates, resumes;
    tbx_source source; // holds the seat that is granted, until whoever takes that releases it
    uint8_t resume_key[TBX_RESUME_KEY_SIZE];
    tbx_used_token token; // to spend, if it has one
    size_t options_size;
    uint8_t options[TBX_MAX_CLIENT_DATA];
} tbx_join_request;

// A seat that was claimed; or, for one who resumes, only the way to its match.
typedef struct {
    bool granted;
    tbx_refusal refusal; // and why, if not
    const char *reason;
    tbx_match_entry match;
    uint8_t ticket[TBX_TICKET_SIZE]; // where the match is another worker's
} tbx_placement;

typedef struct tbx_ticket tbx_ticket;

// A zeroed one is empty.
typedef struct {
    tbx_match_entries entries;       // oldest first
    TBX_ARRAY(tbx_ticket *) tickets; // likewise
    int64_t seated[TBX_MAX_WORKERS];
    tbx_used_tokens used_tokens;
} tbx_directory;

void tbx_directory_free(tbx_directory *directory);

// `worker` is the one that asks. A match that is granted may have yet to be started.
tbx_placement tbx_directory_place(tbx_hub *hub, size_t worker, const tbx_join_request *request);

// Takes the ticket's seat, and gives back the application. If its match has ended since, it is placed anew.
tbx_placement tbx_directory_redeem(tbx_hub *hub, size_t worker, tbx_span ticket, tbx_join_request *request);

// A new match with nobody in it, which its worker must then start, or someone withdraw.
tbx_placement tbx_directory_open(tbx_hub *hub, bool is_private);

void tbx_directory_vacate(tbx_hub *hub, const char *code, tbx_purpose purpose);
void tbx_directory_update(tbx_hub *hub, const char *code, const tbx_match_status *status);

// With `if_empty`, it fails while a player is on the way.
bool tbx_directory_withdraw(tbx_hub *hub, const char *code, bool if_empty);

// Frees the seats of tickets that nobody has shown in time. Call it now and then.
void tbx_directory_expire(tbx_hub *hub);

// Copies. The caller frees the list's items.
bool tbx_directory_find(tbx_hub *hub, const char *code, tbx_match_entry *entry);
tbx_match_entries tbx_directory_list(tbx_hub *hub);

// Gives false for what cannot be a code. Any letter case will do.
bool tbx_read_code(tbx_span text, char code[TBX_CODE_LENGTH + 1]);

#endif
