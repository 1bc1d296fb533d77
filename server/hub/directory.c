#include "hub/hub.h"

#include <ctype.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

enum { TICKET_LIFE_MS = 10000, LOAD_STEP_PPM = TBX_WHOLE_PPM / 10 };

struct tbx_ticket {
    uint8_t secret[TBX_TICKET_SIZE];
    char code[TBX_CODE_LENGTH + 1];
    size_t worker;
    int64_t expires_at_ms;
    tbx_join_request request;
};

void tbx_directory_free(tbx_directory *directory) {
    TBX_EACH (tbx_ticket *, ticket, &directory->tickets) free(*ticket);
    free(directory->tickets.items);
    free(directory->entries.items);
    free(directory->accounts.items);
    free(directory->kicks.items);
    free(directory->used_tokens.slots.items);
}

bool tbx_read_code(tbx_span text, char code[TBX_CODE_LENGTH + 1]) {
    if (text.size != TBX_CODE_LENGTH || memchr(text.data, 0, text.size)) return false;
    for (size_t index = 0; index < TBX_CODE_LENGTH; index++) code[index] = (char)toupper(text.data[index]);
    code[TBX_CODE_LENGTH] = 0;
    return true;
}

static tbx_match_entry *find(const tbx_directory *directory, const char *code) {
    TBX_EACH (tbx_match_entry, entry, &directory->entries)
        if (memcmp(entry->code, code, TBX_CODE_LENGTH) == 0) return entry;
    return NULL;
}

static void remove_match(tbx_directory *directory, const tbx_match_entry *entry) {
    directory->seated[entry->worker] -= entry->taken[TBX_TO_PLAY] + entry->taken[TBX_TO_WATCH];
    TBX_ERASE(&directory->entries, (size_t)(entry - directory->entries.items), 1);
}

static void count_seat(tbx_directory *directory, tbx_match_entry *entry, tbx_purpose purpose, int change) {
    entry->taken[purpose] += change;
    directory->seated[entry->worker] += change;
}

static tbx_placement refused(tbx_refusal refusal, const char *reason) {
    return (tbx_placement){false, refusal, reason};
}

static tbx_placement granted(const tbx_match_entry *entry) {
    return (tbx_placement){true, .match = *entry};
}

// Predicts a worker's load with one more match. The measured load lags, and a match costs little until it is
// in play, so each match is counted at its full cost. Idle matches may never play, and cost nothing to keep,
// so together they count for at most a quarter of the limit.
static int64_t load_with_another(const tbx_hub *hub, size_t worker, int64_t matches, int64_t idle) {
    const tbx_metrics *metrics = &hub->metrics[worker];
    if (!tbx_hub_worker_is_ticking(hub, worker)) return TBX_WHOLE_PPM;
    int64_t match_ppm = tbx_metric_read(&metrics->match_ppm), active = matches - idle;
    int64_t predicted = tbx_metric_read(&metrics->other_ppm) + (active + 1) * match_ppm +
                        tbx_min(idle * match_ppm, hub->options.limits.load * (TBX_WHOLE_PPM / 100) / 4);
    return tbx_min(tbx_max(tbx_metric_read(&metrics->load_ppm), active ? predicted : 0), TBX_WHOLE_PPM);
}

// Chooses the least loaded worker. Load is compared in coarse steps, and then by seats, so that a burst of
// new matches is spread over the workers.
static bool choose_worker(const tbx_hub *hub, size_t *chosen, bool *any_overloaded) {
    int64_t best = INT64_MAX, most_ppm = hub->options.limits.load * (TBX_WHOLE_PPM / 100);
    int64_t matches[TBX_MAX_WORKERS] = {0}, idle[TBX_MAX_WORKERS] = {0};
    TBX_EACH (tbx_match_entry, entry, &hub->directory.entries) {
        matches[entry->worker]++;
        idle[entry->worker] += entry->status.is_idle;
    }
    for (size_t worker = 0; worker < hub->options.workers; worker++) {
        int64_t load_ppm = load_with_another(hub, worker, matches[worker], idle[worker]),
                seated = hub->directory.seated[worker];
        int64_t score = load_ppm / LOAD_STEP_PPM * 2 * TBX_CLIENTS_PER_WORKER + seated + matches[worker];
        *any_overloaded |= load_ppm > most_ppm;
        if (load_ppm > most_ppm || seated >= TBX_CLIENTS_PER_WORKER || score >= best) continue;
        best = score;
        *chosen = worker;
    }
    return best != INT64_MAX;
}

static tbx_placement add_match(tbx_hub *hub, bool is_private) {
    static const char letters[] = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"; // no look-alike characters
    const tbx_settings *settings = &atomic_load(&hub->version)->game.settings;
    tbx_match_entry entry = {.is_private = is_private,
                             .opened_at_ms = tbx_hub_date_ms(hub),
                             .status.seats = {settings->players.max, settings->players.spectators}};
    bool overloaded = false;
    if ((int64_t)hub->directory.entries.count >= hub->options.limits.matches)
        return refused(TBX_REFUSED_MATCHES, "the server is full: it is at its limit of matches");
    if (!choose_worker(hub, &entry.worker, &overloaded))
        return overloaded ? refused(TBX_REFUSED_LOAD, "the server is full: it is too busy for another match")
                          : refused(TBX_REFUSED_CLIENTS, "the server is full");
    do {
        uint8_t bytes[TBX_CODE_LENGTH];
        tbx_hub_random(hub, bytes, sizeof bytes);
        for (size_t index = 0; index < sizeof bytes; index++) entry.code[index] = letters[bytes[index] % 32];
    } while (find(&hub->directory, entry.code));
    TBX_PUSH(&hub->directory.entries, entry);
    return granted(&entry);
}

static bool has_seat(const tbx_directory *directory, const tbx_match_entry *entry, tbx_purpose purpose) {
    return entry->taken[purpose] < entry->status.seats[purpose] &&
           directory->seated[entry->worker] < TBX_CLIENTS_PER_WORKER;
}

// The match that the request asks for, or any public one, in which its account already plays.
static const tbx_match_entry *find_own_match(const tbx_directory *directory,
                                             const tbx_join_request *request) {
    if (!request->player[0] || request->purpose != TBX_TO_PLAY) return NULL;
    TBX_EACH (tbx_seated_account, seated, &directory->accounts) {
        const tbx_match_entry *entry =
            strcmp(seated->account, request->player) == 0 ? find(directory, seated->code) : NULL;
        if (entry && (request->code[0] ? strcmp(request->code, entry->code) == 0
                                       : !request->creates && !entry->is_private))
            return entry;
    }
    return NULL;
}

// A player gets a paused match only if no other can be had, and never one that the host has paused.
static tbx_placement quick_match(tbx_hub *hub, tbx_purpose purpose) {
    const tbx_match_entry *paused = NULL;
    TBX_EACH (tbx_match_entry, entry, &hub->directory.entries) {
        if (entry->is_private || !has_seat(&hub->directory, entry, purpose)) continue;
        if (purpose == TBX_TO_WATCH || entry->status.state != TBX_PAUSED) return granted(entry);
        if (!paused && !entry->status.is_held) paused = entry;
    }
    if (purpose == TBX_TO_WATCH)
        return refused(TBX_REFUSED_NO_SUCH_MATCH, "no such match: there is none to watch");
    tbx_placement placement = add_match(hub, false);
    return placement.granted || !paused ? placement : granted(paused);
}

static tbx_placement choose_match(tbx_hub *hub, const tbx_join_request *request) {
    const tbx_directory *directory = &hub->directory;
    tbx_purpose purpose = request->purpose;
    int64_t seated = 0;
    for (size_t worker = 0; worker < hub->options.workers; worker++) seated += directory->seated[worker];
    const tbx_match_entry *own = find_own_match(directory, request);
    if (own) return granted(own);
    if (hub->draining) return refused(TBX_REFUSED_DRAINING, TBX_SHUTTING_DOWN);
    if (seated >= hub->options.limits.clients) return refused(TBX_REFUSED_CLIENTS, "the server is full");
    if (request->code[0]) {
        const tbx_match_entry *entry = find(directory, request->code);
        if (!entry) return refused(TBX_REFUSED_NO_SUCH_MATCH, "no such match: none has that code");
        if (has_seat(directory, entry, purpose)) return granted(entry);
        if (entry->status.seats[purpose] == 0)
            return refused(TBX_REFUSED_MATCH_FULL, "the game takes no spectators");
        return refused(TBX_REFUSED_MATCH_FULL,
                       purpose == TBX_TO_WATCH ? "the match is full of spectators" : "the match is full");
    }
    if (!request->creates) return quick_match(hub, purpose);
    if (purpose == TBX_TO_WATCH)
        return refused(TBX_REFUSED_NO_SUCH_MATCH, "no such match: there is none to watch");
    return add_match(hub, true);
}

// For a ticket that gave no seat.
static void release_claim(tbx_hub *hub, const tbx_join_request *request) {
    if (!request->resumes) tbx_source_release(hub->sources, request->source, TBX_RESOURCE_SEAT);
    if (request->token.expires_at)
        tbx_used_tokens_remove(&hub->directory.used_tokens, request->token.fingerprint);
}

// A token is marked as used only when a seat is granted, so a player who finds the match full can try again
// with it.
static tbx_placement claim_seat(tbx_hub *hub, const tbx_join_request *request) {
    tbx_directory *directory = &hub->directory;
    bool has_token = request->token.expires_at != 0;
    if (has_token && tbx_used_tokens_has(&directory->used_tokens, request->token.fingerprint))
        return refused(TBX_REFUSED_TOKEN_REUSED, "the token has been used already");
    if (has_token && !tbx_used_tokens_make_room(&directory->used_tokens, tbx_hub_date_ms(hub) / 1000))
        return refused(TBX_REFUSED_CLIENTS, "the server is full: it cannot remember another token");
    // An address's seats are limited as well as its connections, because a seat outlives its connection.
    if (!tbx_source_acquire(hub->sources, request->source, TBX_RESOURCE_SEAT,
                            hub->options.limits.address_connections))
        return refused(TBX_REFUSED_ADDRESS_CONNECTIONS,
                       "this address is at its limit of clients, with those away");
    tbx_placement placement = choose_match(hub, request);
    if (!placement.granted) {
        release_claim(hub, request);
        return placement;
    }
    count_seat(directory, find(directory, placement.match.code), request->purpose, 1);
    if (has_token) tbx_used_tokens_add(&directory->used_tokens, request->token);
    return placement;
}

static tbx_placement find_match_to_resume(const tbx_hub *hub, const tbx_join_request *request) {
    const tbx_match_entry *entry = find(&hub->directory, request->code);
    if (entry) return granted(entry);
    return refused(TBX_REFUSED_CANNOT_RESUME, TBX_CANNOT_RESUME);
}

static void drop_ticket(tbx_directory *directory, size_t index) {
    free(directory->tickets.items[index]);
    TBX_ERASE(&directory->tickets, index, 1);
}

static void expire_oldest_ticket(tbx_hub *hub) {
    tbx_directory *directory = &hub->directory;
    const tbx_ticket *ticket = directory->tickets.items[0];
    tbx_match_entry *entry = ticket->request.resumes ? NULL : find(directory, ticket->code);
    if (entry) count_seat(directory, entry, ticket->request.purpose, -1);
    if (entry && !entry->is_running && entry->taken[TBX_TO_PLAY] == 0) remove_match(directory, entry);
    release_claim(hub, &ticket->request);
    drop_ticket(directory, 0);
}

static tbx_placement place(tbx_hub *hub, size_t worker, const tbx_join_request *request) {
    tbx_directory *directory = &hub->directory;
    // Tickets for new seats are bounded by the number of seats, but tickets for resuming need this bound.
    if ((int64_t)directory->tickets.count >= 2 * hub->options.limits.clients) expire_oldest_ticket(hub);
    tbx_placement placement =
        request->resumes ? find_match_to_resume(hub, request) : claim_seat(hub, request);
    if (!placement.granted) return placement;
    if (placement.match.worker == worker) {
        find(directory, placement.match.code)->is_running |= !request->resumes;
        return placement;
    }
    tbx_ticket ticket = {.worker = placement.match.worker,
                         .expires_at_ms = tbx_hub_steady_ms(hub) + TICKET_LIFE_MS,
                         .request = *request};
    tbx_hub_random(hub, ticket.secret, sizeof ticket.secret);
    memcpy(ticket.code, placement.match.code, sizeof ticket.code);
    memcpy(placement.ticket, ticket.secret, sizeof ticket.secret);
    TBX_PUSH(&directory->tickets, tbx_clone(&ticket, sizeof ticket));
    return placement;
}

tbx_placement tbx_directory_place(tbx_hub *hub, size_t worker, const tbx_join_request *request) {
    pthread_mutex_lock(&hub->lock);
    tbx_placement placement = place(hub, worker, request);
    pthread_mutex_unlock(&hub->lock);
    return placement;
}

static tbx_placement redeem(tbx_hub *hub, size_t worker, tbx_span secret, tbx_join_request *request) {
    tbx_directory *directory = &hub->directory;
    for (size_t index = 0; secret.size == TBX_TICKET_SIZE && index < directory->tickets.count; index++) {
        const tbx_ticket *ticket = directory->tickets.items[index];
        if (ticket->worker != worker || crypto_verify_16(ticket->secret, secret.data) != 0) continue;
        tbx_match_entry *entry = find(directory, ticket->code);
        *request = ticket->request;
        drop_ticket(directory, index);
        if (!entry) {
            release_claim(hub, request);
            return place(hub, worker, request);
        }
        entry->is_running |= !request->resumes;
        return granted(entry);
    }
    return refused(TBX_REFUSED_TICKET, "the ticket has expired, has been used, or is for another port");
}

tbx_placement tbx_directory_redeem(tbx_hub *hub, size_t worker, tbx_span ticket, tbx_join_request *request) {
    pthread_mutex_lock(&hub->lock);
    tbx_placement placement = redeem(hub, worker, ticket, request);
    pthread_mutex_unlock(&hub->lock);
    return placement;
}

tbx_placement tbx_directory_open(tbx_hub *hub, bool is_private) {
    pthread_mutex_lock(&hub->lock);
    tbx_placement placement =
        hub->draining ? refused(TBX_REFUSED_DRAINING, TBX_SHUTTING_DOWN) : add_match(hub, is_private);
    pthread_mutex_unlock(&hub->lock);
    return placement;
}

void tbx_directory_adopt(tbx_hub *hub, const tbx_match_entry *entry) {
    pthread_mutex_lock(&hub->lock);
    TBX_PUSH(&hub->directory.entries, *entry);
    pthread_mutex_unlock(&hub->lock);
}

static void change_seats(tbx_hub *hub, const char *code, tbx_purpose purpose, int change) {
    pthread_mutex_lock(&hub->lock);
    tbx_match_entry *entry = find(&hub->directory, code);
    if (entry) count_seat(&hub->directory, entry, purpose, change);
    pthread_mutex_unlock(&hub->lock);
}

void tbx_directory_retake_seat(tbx_hub *hub, const char *code, tbx_purpose purpose) {
    change_seats(hub, code, purpose, 1);
}

void tbx_directory_release_seat(tbx_hub *hub, const char *code, tbx_purpose purpose) {
    change_seats(hub, code, purpose, -1);
}

tbx_used_tokens tbx_directory_used_tokens(tbx_hub *hub) {
    pthread_mutex_lock(&hub->lock);
    tbx_used_tokens copy = hub->directory.used_tokens;
    if (copy.slots.items)
        copy.slots.items = tbx_clone(copy.slots.items, copy.slots.count * sizeof *copy.slots.items);
    pthread_mutex_unlock(&hub->lock);
    return copy;
}

void tbx_directory_return_token(tbx_hub *hub, tbx_used_token token) {
    pthread_mutex_lock(&hub->lock);
    if (token.expires_at) tbx_used_tokens_remove(&hub->directory.used_tokens, token.fingerprint);
    pthread_mutex_unlock(&hub->lock);
}

void tbx_directory_update(tbx_hub *hub, const char *code, const tbx_match_status *status) {
    pthread_mutex_lock(&hub->lock);
    tbx_match_entry *entry = find(&hub->directory, code);
    if (entry) {
        entry->status = *status;
        entry->is_running = true;
    }
    pthread_mutex_unlock(&hub->lock);
}

void tbx_directory_add_account(tbx_hub *hub, const char *code, const char *account) {
    if (!account[0]) return;
    tbx_seated_account seated;
    snprintf(seated.account, sizeof seated.account, "%s", account);
    memcpy(seated.code, code, sizeof seated.code);
    pthread_mutex_lock(&hub->lock);
    TBX_PUSH(&hub->directory.accounts, seated);
    pthread_mutex_unlock(&hub->lock);
}

void tbx_directory_remove_account(tbx_hub *hub, const char *code, const char *account) {
    if (!account[0]) return;
    tbx_directory *directory = &hub->directory;
    pthread_mutex_lock(&hub->lock);
    TBX_EACH (tbx_seated_account, seated, &directory->accounts) {
        if (strcmp(seated->code, code) != 0 || strcmp(seated->account, account) != 0) continue;
        *seated = directory->accounts.items[--directory->accounts.count];
        break;
    }
    pthread_mutex_unlock(&hub->lock);
}

bool tbx_directory_remove(tbx_hub *hub, const char *code, bool if_empty) {
    pthread_mutex_lock(&hub->lock);
    const tbx_match_entry *entry = find(&hub->directory, code);
    bool stays = entry && if_empty && entry->taken[TBX_TO_PLAY] > 0;
    if (entry && !stays) remove_match(&hub->directory, entry);
    pthread_mutex_unlock(&hub->lock);
    return !stays;
}

void tbx_directory_expire(tbx_hub *hub) {
    tbx_directory *directory = &hub->directory;
    int64_t now_ms = tbx_hub_steady_ms(hub);
    pthread_mutex_lock(&hub->lock);
    while (directory->tickets.count && directory->tickets.items[0]->expires_at_ms <= now_ms)
        expire_oldest_ticket(hub);
    if (directory->used_tokens.used)
        tbx_used_tokens_make_room(&directory->used_tokens, tbx_hub_date_ms(hub) / 1000);
    pthread_mutex_unlock(&hub->lock);
}

bool tbx_directory_find(tbx_hub *hub, const char *code, tbx_match_entry *entry) {
    pthread_mutex_lock(&hub->lock);
    const tbx_match_entry *found = find(&hub->directory, code);
    if (found) *entry = *found;
    pthread_mutex_unlock(&hub->lock);
    return found != NULL;
}

tbx_match_entries tbx_directory_list(tbx_hub *hub) {
    tbx_match_entries list = {0};
    pthread_mutex_lock(&hub->lock);
    TBX_EACH (tbx_match_entry, entry, &hub->directory.entries) TBX_PUSH(&list, *entry);
    pthread_mutex_unlock(&hub->lock);
    return list;
}

void tbx_directory_add_kick(tbx_hub *hub, const uint8_t resume_key[TBX_RESUME_KEY_SIZE], const char *reason) {
    enum { MAX_KICKS = 256 };
    tbx_kick kick;
    memcpy(kick.resume_key, resume_key, sizeof kick.resume_key);
    snprintf(kick.reason, sizeof kick.reason, "%s", reason);
    pthread_mutex_lock(&hub->lock);
    if (hub->directory.kicks.count == MAX_KICKS) TBX_ERASE(&hub->directory.kicks, 0, 1);
    TBX_PUSH(&hub->directory.kicks, kick);
    pthread_mutex_unlock(&hub->lock);
}

bool tbx_directory_find_kick(tbx_hub *hub, const uint8_t resume_key[TBX_RESUME_KEY_SIZE], tbx_kick *found) {
    bool is_found = false;
    pthread_mutex_lock(&hub->lock);
    TBX_EACH (const tbx_kick, kick, &hub->directory.kicks) {
        if (sodium_memcmp(kick->resume_key, resume_key, sizeof kick->resume_key) != 0) continue;
        *found = *kick;
        is_found = true;
    }
    pthread_mutex_unlock(&hub->lock);
    return is_found;
}
