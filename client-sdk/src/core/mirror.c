#include "core/mirror.h"

#include "core/trail.h"
#include "wire/setup.h"

enum { MAX_GONE = 4096 };

static void free_track(tbx_track *track) {
    if (!track) return;
    free(track->own_traits);
    free(track->values.items);
    free(track->keyframes.items);
    free(track);
}

void tbx_mirror_reset(tbx_mirror *mirror, const tbx_stage *stage) {
    TBX_EACH (tbx_track *, track, &mirror->tracks) free_track(*track);
    TBX_EACH (tbx_track *, track, &mirror->gone) free_track(*track);
    free(mirror->tracks.items);
    free(mirror->gone.items);
    free(mirror->values.items);
    *mirror = (tbx_mirror){.stage = stage, .scene_changed = true};
}

tbx_vec tbx_track_place(const tbx_mirror *mirror, const tbx_track *track, int64_t tick) {
    const tbx_traits *traits = track->traits;
    if (traits->path && !(track->record.status.flags & TBX_FLAG_DEAD))
        return tbx_path_place(&mirror->stage->paths.items[traits->path - 1], traits->loop, traits->speed,
                              tbx_round_clock(&mirror->round, tick));
    return track->exact ? tbx_exact_place(&track->record.exact, tick)
                        : tbx_coarse_place(&track->record.motion, tick, mirror->stage->tick_rate);
}

tbx_vec tbx_track_pace(const tbx_mirror *mirror, const tbx_track *track) {
    if (track->traits->path)
        return tbx_sub(tbx_track_place(mirror, track, mirror->tick + 1),
                       tbx_track_place(mirror, track, mirror->tick));
    return track->exact ? track->record.exact.velocity
                        : tbx_coarse_pace(&track->record.motion, mirror->stage->tick_rate);
}

// What stands still goes at once, so that a coin does not outstay the player who took it.
static void remove_track(tbx_mirror *mirror, uint32_t handle) {
    tbx_track *track = mirror->tracks.items[handle];
    if (!track) return;
    mirror->tracks.items[handle] = NULL;
    mirror->scene_changed |= track->exact || track == mirror->own;
    if (track == mirror->own) mirror->own = NULL;
    // It may have gone at any tick since the last snapshot. Any later, and a bullet could cross its wall.
    track->gone_at = mirror->previous_tick + 1;
    if (track->exact || tbx_is_zero(track->record.motion.velocity) || mirror->gone.count == MAX_GONE)
        free_track(track);
    else
        TBX_PUSH(&mirror->gone, track);
}

// What comes back into sight must not be drawn twice. Ids rise, so a new entity needs no search.
static void forget_gone(tbx_mirror *mirror, uint32_t id) {
    if (id > mirror->newest_id) {
        mirror->newest_id = id;
        return;
    }
    for (size_t index = 0; index < mirror->gone.count; index++) {
        if (mirror->gone.items[index]->id != id) continue;
        free_track(mirror->gone.items[index]);
        TBX_ERASE(&mirror->gone, index, 1);
        return;
    }
}

// A whole entry may be a repeat, for the entity that the handle already has.
static tbx_track *identify(tbx_mirror *mirror, uint32_t handle, tbx_span packed) {
    tbx_identity identity;
    if (!tbx_read_identity(packed, &identity) || (size_t)identity.kind >= mirror->stage->kinds.count)
        return NULL;
    tbx_track *track = mirror->tracks.items[handle];
    if (!track || track->id != identity.id) {
        remove_track(mirror, handle);
        forget_gone(mirror, (uint32_t)identity.id);
        track = mirror->tracks.items[handle] = tbx_alloc(1, sizeof *track);
        track->id = (uint32_t)identity.id;
        track->appeared_at = mirror->tick;
        track->gone_at = INT64_MAX;
        track->traits = &mirror->stage->kinds.items[identity.kind].traits;
    }
    track->kind = (uint16_t)identity.kind;
    track->tiled_id = (uint32_t)identity.tiled_id;
    track->role = (tbx_role)identity.role;
    tbx_span_copy(track->name, sizeof track->name, identity.name);
    if (track->id == mirror->stage->you) mirror->own = track;
    return track;
}

static bool set_fields(const tbx_stage *stage, tbx_track *track, tbx_span fields) {
    free(track->own_traits);
    track->own_traits = NULL;
    track->traits = &stage->kinds.items[track->kind].traits;
    if (fields.size <= 1) return true;
    tbx_traits traits = *track->traits;
    if (!tbx_read_fields(fields, &traits, stage->tick_rate, stage->paths.count)) return false;
    track->traits = track->own_traits = tbx_clone(&traits, sizeof traits);
    return true;
}

static void set_values(tbx_bytes *values, tbx_span packed) {
    tbx_bytes_assign(values, packed.data, packed.size > 1 ? packed.size : 0);
}

static bool apply_entry(tbx_mirror *mirror, tbx_reader *reader, uint32_t handle, uint32_t mask) {
    bool whole = mask & TBX_BIT(TBX_GROUP_IDENTITY);
    tbx_track *track = mirror->tracks.items[handle];
    tbx_record record = track && !whole ? track->record : (tbx_record){0};
    tbx_read_groups(reader, mask, &record, mirror->tick);
    if (reader->failed) return false;
    if (handle == TBX_MATCH_HANDLE) {
        if (mask & TBX_BIT(TBX_GROUP_VALUES)) set_values(&mirror->values, record.values);
        return true;
    }
    if (whole) track = identify(mirror, handle, record.identity);
    if (!track) return false;

    bool was_exact = track->exact, has_fields = whole || mask & TBX_BIT(TBX_GROUP_FIELDS);
    if (mask & (TBX_BIT(TBX_GROUP_MOTION) | TBX_BIT(TBX_GROUP_EXACT)))
        tbx_trail_turn(mirror, track, &record, mask & TBX_BIT(TBX_GROUP_EXACT));
    if (was_exact != track->exact) track->glide.placed = false;
    track->record = record;
    if (whole || mask & TBX_BIT(TBX_GROUP_VALUES)) set_values(&track->values, record.values);
    mirror->scene_changed |=
        (was_exact || track->exact) && (track != mirror->own || has_fields || was_exact != track->exact);
    return !has_fields || set_fields(mirror->stage, track, record.fields);
}

bool tbx_mirror_apply(tbx_mirror *mirror, const tbx_snapshot *snapshot, int64_t tick) {
    if (!mirror->started || tick > mirror->tick)
        mirror->previous_tick = mirror->started ? mirror->tick : tick - 1;
    if (!mirror->started) mirror->first_tick = tick;
    mirror->started = true;
    mirror->tick = tick;
    if (snapshot->has_round) {
        mirror->round = snapshot->round;
        mirror->scene_changed = true;
    }
    tbx_reader reader = tbx_reader_of(snapshot->entries);
    while (reader.rest.size > 0) {
        uint32_t handle = (uint32_t)tbx_read_int(&reader, 0, TBX_MAX_ENTITIES),
                 mask = (uint32_t)tbx_read_int(&reader, 0, UINT32_MAX);
        if (handle >= mirror->tracks.count) TBX_RESIZE(&mirror->tracks, (size_t)handle + 1);
        if (mask == 0)
            remove_track(mirror, handle);
        else if (!apply_entry(mirror, &reader, handle, mask))
            return false;
    }
    return !reader.failed;
}

void tbx_mirror_draw_from(tbx_mirror *mirror, int64_t tick) {
    mirror->drawn_tick = tick;
    size_t passed = 0;
    while (passed < mirror->gone.count && mirror->gone.items[passed]->gone_at <= tick)
        free_track(mirror->gone.items[passed++]);
    TBX_ERASE(&mirror->gone, 0, passed);
}
