// Loads a player's saved value before the join, and hands its changes to the store.
#include "session/room.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

enum { WRITE_EVERY_S = 2 };

static const tbx_platform *platform_of(const tbx_server *server) {
    return &server->hub->options.platform;
}

tbx_revision tbx_new_seat_revision(const tbx_hub *hub) {
    tbx_revision seat;
    uint8_t secret[12];
    char hex[2 * sizeof secret + 1];
    tbx_hub_random(hub, secret, sizeof secret);
    snprintf(seat.text, sizeof seat.text, "%s.", sodium_bin2hex(hex, sizeof hex, secret, sizeof secret));
    return seat;
}

tbx_lease *tbx_load_saved(const tbx_room *room, const char *account) {
    const tbx_platform *platform = platform_of(room->server);
    if (!platform->load || !account[0]) return NULL;
    tbx_lease *lease = tbx_lease_new(room->match->game->name, account);
    lease->seat = tbx_new_seat_revision(room->server->hub);
    platform->load(platform->context, lease);
    return lease;
}

// Each write builds on the one before.
static tbx_saved_write next_write(tbx_saving *saving, const tbx_bytes *value, uint64_t changes) {
    tbx_saved_write write = {saving->lease->key, .base = saving->revision};
    snprintf(write.revision.text, sizeof write.revision.text, "%.32s%llu", saving->lease->seat.text,
             (unsigned long long)changes);
    tbx_bytes_assign(&write.value, value->items, value->count);
    saving->revision = write.revision;
    saving->changes = changes;
    return write;
}

// Nothing is handed over while the disk hangs, so that what waits for it stays bounded.
static void save_if_due(tbx_seat *seat) {
    const tbx_server *server = seat->room->server;
    const tbx_keeper *keeper = server->hub->keeper;
    tbx_saving *saving = &seat->saving;
    if (seat->player->saved_changes == saving->changes || server->ticks < saving->due_at ||
        (keeper && keeper->is_behind))
        return;
    tbx_hand_over(seat->room, (tbx_handover){.write = next_write(saving, &seat->player->saved,
                                                                 seat->player->saved_changes)});
    saving->due_at = server->ticks + (int64_t)WRITE_EVERY_S * server->hub->tick_rate;
}

void tbx_seat_save_last(tbx_seat *seat, const tbx_bytes *value, uint64_t changes) {
    tbx_handover last = {.lease = seat->saving.lease};
    if (!last.lease) return;
    if (changes != seat->saving.changes) last.write = next_write(&seat->saving, value, changes);
    seat->saving.lease = NULL;
    tbx_hand_over(seat->room, last);
}

void tbx_room_save_with_result(tbx_room *room, tbx_result *result) {
    TBX_EACH (tbx_seat *, each, &room->seats) {
        tbx_seat *seat = *each;
        if (seat->saving.lease && seat->player->saved_changes != seat->saving.changes)
            TBX_PUSH(&result->saves,
                     next_write(&seat->saving, &seat->player->saved, seat->player->saved_changes));
    }
    tbx_hand_over(room, (tbx_handover){.result = result});
}

static void warn_once(tbx_room *room, const char *why) {
    if (atomic_exchange(&room->server->hub->warned_of_saving, true)) return;
    tbx_room_log(room, TBX_LOG_WARNING, "the game uses player.saved, which lasts only for a match: %s", why);
}

static void end_lease(tbx_seat *seat, tbx_lease_end end) {
    tbx_server *server = seat->room->server;
    const char *reason = end == TBX_LEASE_DELETED
                             ? "your account's saved data has been deleted"
                             : "your account has been saved by another match: join again to go on from there";
    if (seat->connection && end == TBX_LEASE_WANTED)
        tbx_disconnect(server, seat->connection, "joined_elsewhere", TBX_JOINED_ELSEWHERE);
    else if (seat->connection)
        tbx_disconnect(server, seat->connection, "saved_elsewhere", reason);
    tbx_seat_leave(seat, end == TBX_LEASE_WANTED ? "joined another match" : "could not be saved");
}

void tbx_room_save(tbx_room *room) {
    if (!room->match->uses_saved) return;
    for (size_t index = room->seats.count; index-- > 0;) {
        tbx_seat *seat = room->seats.items[index];
        tbx_lease *lease = seat->saving.lease;
        if (!seat->player || !seat->player->uses_saved) continue;
        if (!lease) {
            warn_once(room, seat->account[0] ? "give --data or --backend"
                                             : "a player's account comes from a join token");
        } else if (lease->end) {
            end_lease(seat, lease->end);
        } else {
            atomic_store_explicit(&lease->is_exclusive, true, memory_order_relaxed);
            save_if_due(seat);
        }
    }
}
