// A client that plays recorded messages, at any time that its owner asks for. It has no connection and no
// clock. The getters in tickbox.h treat it as a spectator of the whole world.
#ifndef TBX_CORE_PLAYBACK_H
#define TBX_CORE_PLAYBACK_H

#include "core/client.h"

// Zero it to start, except for the client's `code`. Never update or free that client.
typedef struct {
    tbx_client client;
    tbx_bytes snapshots; // end to end
    size_t shown;        // bytes of `snapshots` already applied
} tbx_playback;

typedef enum { TBX_PLAYBACK_SHOWN, TBX_PLAYBACK_WANTS_MORE, TBX_PLAYBACK_MALFORMED } tbx_playback_result;

// Takes control messages, end to end, from `setup` to `start`. Fails on a malformed one.
bool tbx_playback_setup(tbx_playback *playback, tbx_span messages);

// Empties the world, for a keyframe at `tick`. Fails if the setup is not complete.
bool tbx_playback_rewind(tbx_playback *playback, int64_t tick);

// Supplies the next snapshots. Call it after a rewind, or when playback asks for more.
void tbx_playback_load(tbx_playback *playback, tbx_span snapshots);

// Moves on to `time`, in ticks. The client's events are then those that this call passed.
tbx_playback_result tbx_playback_show(tbx_playback *playback, double time);

void tbx_playback_free(tbx_playback *playback);

#endif
