#include "session/backoff.h"

enum { SNAPSHOTS_PER_ACK = 8 }; // so that loss alone never causes a back-off
enum { BACKED_OFF_RATE = 4 };   // snapshots a second
enum { SNAPSHOTS_BACK_OFF_S = 2, SNAPSHOTS_GIVE_UP_S = 10, EVENTS_BACK_OFF_S = 5, EVENTS_GIVE_UP_S = 30 };

bool tbx_backoff_allows(tbx_backoff *backoff, tbx_snapshot_sender *sender, const tbx_match *match,
                        bool is_heard) {
    const tbx_event_queue *events = &sender->events;
    int64_t rate = tbx_tick_rate(match->game), interval = tbx_snapshot_interval(match->game),
            acks = sender->acks.acknowledged - backoff->acknowledged, waited = is_heard ? interval : 0;
    bool took_events = events->first != backoff->first_event || events->first == events->sent;
    backoff->acknowledged = sender->acks.acknowledged;
    backoff->first_event = events->first;
    backoff->unanswered = tbx_max(backoff->unanswered - acks * SNAPSHOTS_PER_ACK * interval, 0);
    backoff->snapshots_ignored = acks ? 0 : backoff->snapshots_ignored + waited;
    backoff->events_ignored = took_events ? 0 : backoff->events_ignored + waited;
    backoff->gave_up = backoff->snapshots_ignored >= SNAPSHOTS_GIVE_UP_S * rate ||
                       backoff->events_ignored >= EVENTS_GIVE_UP_S * rate;

    bool backs_off = backoff->unanswered >= SNAPSHOTS_BACK_OFF_S * rate ||
                     backoff->events_ignored >= EVENTS_BACK_OFF_S * rate;
    if (backs_off && match->tick - backoff->sent_at < rate / BACKED_OFF_RATE) {
        // The sender caps this at one snapshot's worth. Without it, a low `bandwidth` would leave no room to
        // catch up.
        sender->credit += match->game->settings.bandwidth * interval / rate;
        return false;
    }
    backoff->unanswered = tbx_min(backoff->unanswered + interval, SNAPSHOTS_BACK_OFF_S * rate);
    backoff->sent_at = match->tick;
    return true;
}
