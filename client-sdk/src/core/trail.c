#include "core/trail.h"

enum { MAX_KEYFRAMES = 256 };

tbx_vec tbx_blend(tbx_vec from, tbx_vec to, double share) {
    return tbx_xy(from.x + tbx_round((double)(to.x - from.x) * share),
                  from.y + tbx_round((double)(to.y - from.y) * share));
}

static tbx_fixed span_of(tbx_vec vector) {
    return tbx_max(tbx_abs(vector.x), tbx_abs(vector.y));
}

static void forget_drawn(const tbx_mirror *mirror, tbx_track *track) {
    size_t passed = track->keyframes.count >= MAX_KEYFRAMES ? 2 : 0;
    while (passed + 1 < track->keyframes.count &&
           track->keyframes.items[passed + 1].tick <= mirror->drawn_tick)
        passed++;
    TBX_ERASE(&track->keyframes, 0, passed);
}

void tbx_trail_turn(const tbx_mirror *mirror, tbx_track *track, const tbx_record *next, bool exact) {
    int rate = mirror->stage->tick_rate;
    const tbx_course *course = exact ? &next->exact : &next->motion;
    tbx_keyframe start = {course->tick, exact ? course->at : tbx_coarse_place(course, course->tick, rate),
                          next->status.warps != track->record.status.warps};
    // It is shown alive at once, so it cannot wait where it died for the drawn time to catch up.
    if (track->record.status.flags & ~next->status.flags & TBX_FLAG_DEAD) track->keyframes.count = 0;
    if (track->keyframes.count > 0) {
        const tbx_keyframe *last = &track->keyframes.items[track->keyframes.count - 1];
        int64_t last_tick = last->tick;
        if (start.tick <= last_tick) return; // the same course again
        // The old course surely held until the last snapshot. If it leads to the new one, it held to the end;
        // if not, a turn between them was lost, and a straight line is the best guess.
        tbx_fixed stride = tbx_max(span_of(tbx_track_pace(mirror, track)),
                                   span_of(exact ? course->velocity : tbx_coarse_pace(course, rate)));
        bool leads_there =
            span_of(tbx_sub(start.at, tbx_track_place(mirror, track, start.tick - 1))) <= stride + TBX_PX / 4;
        int64_t end =
            leads_there || start.warped ? start.tick - 1 : tbx_min(mirror->previous_tick, start.tick - 1);
        forget_drawn(mirror, track);
        if (end > last_tick)
            TBX_PUSH(&track->keyframes, (tbx_keyframe){end, tbx_track_place(mirror, track, end), false});
    }
    TBX_PUSH(&track->keyframes, start);
    track->exact = exact;
}

tbx_vec tbx_trail_place(const tbx_mirror *mirror, const tbx_track *track, double time) {
    double latest = (double)mirror->tick + mirror->stage->tick_rate / 10.0;
    if (time > latest) time = latest;
    const tbx_keyframe *frames = track->keyframes.items;
    size_t after = track->keyframes.count;
    while (after > 0 && (double)frames[after - 1].tick > time) after--;

    if (after == track->keyframes.count || track->traits->path) {
        int64_t tick = tbx_floor(time);
        return tbx_blend(tbx_track_place(mirror, track, tick), tbx_track_place(mirror, track, tick + 1),
                         time - (double)tick);
    }
    if (after == 0) return frames[0].at;
    const tbx_keyframe *from = &frames[after - 1], *to = &frames[after];
    return to->warped
               ? from->at
               : tbx_blend(from->at, to->at, (time - (double)from->tick) / (double)(to->tick - from->tick));
}
