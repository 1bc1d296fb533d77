// Loads a player's saved value before the join, and hands its changes to the store.
#include "session/room.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

enum { WRITE_EVERY_S = 2 };

static const tbx_platform *platform_of(const tbx_server *server) {
    return &server->hub->options.platform;
}

tbx_lease *tbx_load_saved(const tbx_room *room, const char *account) {
    const tbx_platform *platform = platform_of(room->server);
    if (!platform->load || !account[0]) return NULL;
    tbx_lease *lease = tbx_lease_new(room->match->game->name, account);
    uint8_t secret[12];
    char hex[2 * sizeof secret + 1];
    tbx_hub_random(room->server->hub, secret, sizeof secret);
    snprintf(lease->seat.text, sizeof lease->seat.text, "%s.",
             sodium_bin2hex(hex, sizeof hex, secret, sizeof secret));
    platform->load(platform->context, lease);
    return lease;
}

static tbx_saved_write next_write(const tbx_saving *saving, const tbx_bytes *value, uint64_t changes) {
    tbx_saved_write write = {saving->lease->key, .base = saving->revision};
    snprintf(write.revision.text, sizeof write.revision.text, "%.32s%llu", saving->lease->seat.text,
             (unsigned long long)changes);
    tbx_bytes_assign(&write.value, value->items, value->count);
    return write;
}

static void note_write(tbx_saving *saving, const tbx_saved_write *write, uint64_t changes) {
    saving->revision = write->revision;
    saving->changes = changes;
}

static void save(tbx_seat *seat, const tbx_bytes *value, uint64_t changes, bool is_last) {
    const tbx_server *server = seat->room->server;
    tbx_saving *saving = &seat->saving;
    if (changes == saving->changes) return;
    tbx_saved_write write = next_write(saving, value, changes);
    if (platform_of(server)->save(platform_of(server)->context, &write, is_last))
        note_write(saving, &write, changes);
    saving->due_at = server->ticks + (int64_t)WRITE_EVERY_S * server->hub->tick_rate;
}

void tbx_seat_save_last(tbx_seat *seat, const tbx_bytes *value, uint64_t changes) {
    if (!seat->saving.lease) return;
    save(seat, value, changes, true);
    tbx_lease_release(seat->saving.lease);
    seat->saving.lease = NULL;
}

void tbx_room_save_with_result(tbx_room *room, tbx_result *result) {
    const tbx_platform *platform = platform_of(room->server);
    TBX_EACH (tbx_seat *, each, &room->seats) {
        const tbx_seat *seat = *each;
        if (seat->saving.lease && seat->player->saved_changes != seat->saving.changes)
            TBX_PUSH(&result->saves,
                     next_write(&seat->saving, &seat->player->saved, seat->player->saved_changes));
    }
    if (!platform->store(platform->context, result)) return; // the values are then written by themselves
    TBX_EACH (tbx_seat *, each, &room->seats) {
        tbx_saving *saving = &(*each)->saving;
        if (!saving->lease || (*each)->player->saved_changes == saving->changes) continue;
        uint64_t changes = (*each)->player->saved_changes;
        tbx_saved_write write = next_write(saving, &(tbx_bytes){0}, changes);
        note_write(saving, &write, changes);
    }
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
            if (room->server->ticks >= seat->saving.due_at)
                save(seat, &seat->player->saved, seat->player->saved_changes, false);
        }
    }
}
