// The directory of matches: which worker runs each, and how many of its seats are taken. A seat is claimed
// here first, so two workers never give away the same one. A client whose seat is on another worker gets a
// ticket to present there.
#ifndef TBX_HUB_DIRECTORY_H
#define TBX_HUB_DIRECTORY_H

#include "hub/limits.h"
#include "hub/metrics.h"
#include "hub/sources.h"
#include "hub/used_tokens.h"
#include "wire/unpack.h"

#include <pthread.h>

#define TBX_SHUTTING_DOWN "the server is shutting down"
#define TBX_RESTARTING "the server is restarting"
#define TBX_CANNOT_RESUME "the connection was lost for too long, or the match has ended"

typedef struct tbx_hub tbx_hub;

typedef enum { TBX_TO_PLAY, TBX_TO_WATCH, TBX_PURPOSE_COUNT } tbx_purpose;

// The status that a match reports to the directory whenever it changes.
typedef struct {
    int64_t state, round, bots;
    int64_t seats[TBX_PURPOSE_COUNT];
    int64_t is_held; // the host has paused it
    int64_t is_idle; // it is paused, or waits in its lobby, and may stay so
    char level[TBX_MAX_LABEL], title[TBX_MAX_LABEL];
} tbx_match_status;

typedef struct {
    char code[TBX_CODE_LENGTH + 1];
    bool is_private;
    bool is_running; // its worker has started it, and will remove it
    size_t worker;
    int64_t opened_at_ms;             // since 1970
    int64_t taken[TBX_PURPOSE_COUNT]; // includes absent players and ticket holders
    tbx_match_status status;
} tbx_match_entry;

typedef TBX_ARRAY(tbx_match_entry) tbx_match_entries;

// A client's request to join, after validation.
typedef struct {
    char name[TBX_MAX_NAME + 1], player[TBX_MAX_LABEL + 1], team[TBX_MAX_NAME + 1];
    char code[TBX_CODE_LENGTH + 1]; // in capitals; empty for any match
    tbx_purpose purpose;
    bool creates, resumes;
    bool is_fresh;     // it resumes as a new client, which has had none of the seat's events
    int simulation;    // the newest version that both ends have
    tbx_source source; // a granted seat counts against it until the seat is released
    uint8_t resume_key[TBX_RESUME_KEY_SIZE];
    tbx_used_token token; // to mark as used; zero if there is none
    size_t options_size;
    uint8_t options[TBX_MAX_CLIENT_DATA];
} tbx_join_request;

// The answer to a join request: a claimed seat or, for a resuming client, only its match.
typedef struct {
    bool granted;
    tbx_refusal refusal; // with `reason`, set if it was not granted
    const char *reason;
    tbx_match_entry match;
    uint8_t ticket[TBX_TICKET_SIZE]; // set if another worker runs the match
} tbx_placement;

typedef struct tbx_ticket tbx_ticket;

typedef struct {
    char account[TBX_MAX_LABEL + 1], code[TBX_CODE_LENGTH + 1];
} tbx_seated_account;

typedef struct {
    uint8_t resume_key[TBX_RESUME_KEY_SIZE];
    char reason[256];
} tbx_kick;

// A zeroed one is empty.
typedef struct {
    tbx_match_entries entries;       // oldest first
    TBX_ARRAY(tbx_ticket *) tickets; // oldest first
    TBX_ARRAY(tbx_seated_account) accounts;
    TBX_ARRAY(tbx_kick) kicks; // the latest, oldest first
    int64_t seated[TBX_MAX_WORKERS];
    tbx_used_tokens used_tokens;
} tbx_directory;

void tbx_directory_free(tbx_directory *directory);

// Claims a seat. `worker` is the calling worker. The granted match may not have been started yet.
tbx_placement tbx_directory_place(tbx_hub *hub, size_t worker, const tbx_join_request *request);

// Claims the ticket's seat, and copies out its join request. If the match has ended since, the request is
// placed again.
tbx_placement tbx_directory_redeem(tbx_hub *hub, size_t worker, tbx_span ticket, tbx_join_request *request);

// Adds an empty match. The caller must then start it on its worker, or remove it.
tbx_placement tbx_directory_open(tbx_hub *hub, bool is_private);

// These list a match of an earlier run, and its seats. No limit applies to them.
void tbx_directory_adopt(tbx_hub *hub, const tbx_match_entry *entry);
void tbx_directory_retake_seat(tbx_hub *hub, const char *code, tbx_purpose purpose);

tbx_used_tokens tbx_directory_used_tokens(tbx_hub *hub); // a copy, whose slots the caller frees

void tbx_directory_release_seat(tbx_hub *hub, const char *code, tbx_purpose purpose);
void tbx_directory_return_token(tbx_hub *hub, tbx_used_token token); // that gave no seat after all
void tbx_directory_update(tbx_hub *hub, const char *code, const tbx_match_status *status);

// These record which accounts play in a match. Another join by such an account is placed in that match even
// if it is full, and must take over the account's seat there. An empty account is ignored.
void tbx_directory_add_account(tbx_hub *hub, const char *code, const char *account);
void tbx_directory_remove_account(tbx_hub *hub, const char *code, const char *account);

// A player who was away when kicked, or missed the message, learns of it on trying to resume.
void tbx_directory_add_kick(tbx_hub *hub, const uint8_t resume_key[TBX_RESUME_KEY_SIZE], const char *reason);
bool tbx_directory_find_kick(tbx_hub *hub, const uint8_t resume_key[TBX_RESUME_KEY_SIZE], tbx_kick *found);

// With `if_empty`, returns false and keeps the match if any player has claimed a seat in it.
bool tbx_directory_remove(tbx_hub *hub, const char *code, bool if_empty);

// Frees the seats of expired tickets, and forgets expired tokens. Call it periodically.
void tbx_directory_expire(tbx_hub *hub);

// Both return copies. The caller frees the list's items.
bool tbx_directory_find(tbx_hub *hub, const char *code, tbx_match_entry *entry);
tbx_match_entries tbx_directory_list(tbx_hub *hub);

// Converts a match code to capitals. Returns false if the text cannot be a code.
bool tbx_read_code(tbx_span text, char code[TBX_CODE_LENGTH + 1]);

#endif
