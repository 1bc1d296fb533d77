// Keeps a room's file up to date, so that another process can go on with it: a checkpoint now and then, and a
// frame of the log several times a second. revival.c reads it back.
#ifndef TBX_SESSION_KEEPING_H
#define TBX_SESSION_KEEPING_H

#include "checkpoint/keeper.h"

typedef struct tbx_room tbx_room;
typedef struct tbx_seat tbx_seat;

// What a room gives the store. One member is set, or `write` and `lease`.
typedef struct {
    const tbx_platform *platform;
    tbx_result *result;
    tbx_saved_write write;
    tbx_lease *lease; // to release
} tbx_handover;

typedef struct {
    tbx_match_file *file; // NULL where nothing is kept
    tbx_match_head head;
    bool is_catching_up; // with its own file, so it adds nothing to that
    bool is_urgent;      // the frame should go at the end of this tick
    tbx_bytes records;   // the journal's, since the last entry
    tbx_bytes frame, room_entry, scratch;
    TBX_ARRAY(tbx_handover) handovers;        // that wait for `frame`
    int64_t framed_at, checkpoint_at, due_at; // on the match's ticks
    int64_t simulated_ns, checkpoint_ns;      // since the last checkpoint; and what that one took
} tbx_keeping;

// Call these before the room's journal starts a match: the first only if it had one before.
void tbx_keeping_flush(tbx_room *room);
void tbx_keeping_begin(tbx_room *room);
void tbx_keeping_attach(tbx_room *room); // to a journal whose recording has just been opened

// Call it at the end of each tick.
void tbx_keeping_tick(tbx_room *room);

// A room that is kept gets a last checkpoint, if it can have one.
void tbx_keeping_end(tbx_room *room, tbx_match_file_end end);

// Call these after a change. They do nothing where nothing is kept.
void tbx_keep_room(tbx_room *room);
void tbx_keep_seat(tbx_seat *seat);
void tbx_keep_leaver(tbx_seat *seat);
void tbx_keep_events(tbx_seat *seat); // whose numbers have changed
void tbx_keep_fan_out(tbx_room *room);

// The store gets it only once the log has what led to it. Otherwise a crash could revive a match from before
// a result that its players had been told.
void tbx_hand_over(tbx_room *room, tbx_handover handover);

// room_image.c. A seat's entries begin with its number, which the caller archives.
typedef struct {
    uint32_t player;
    bool has_lease;
    tbx_saved_key key;
    tbx_revision seat, loaded;
    uint64_t saved_changes; // which go on counting when the game is reloaded, outside the journal
} tbx_seat_links;

void tbx_archive_room(tbx_archive *archive, tbx_room *room);
void tbx_archive_seat(tbx_archive *archive, tbx_seat *seat, tbx_seat_links *links);
void tbx_archive_seats_events(tbx_archive *archive, tbx_seat *seat);
void tbx_archive_recording(tbx_archive *archive, tbx_room *room);

#endif
