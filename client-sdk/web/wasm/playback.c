// A replay's playback, for the server's page.
#include "bridge.h"

#include "core/playback.h"

static tbx_playback playback;

tbx_client *tbx_web_playback(const char *code) {
    tbx_span_copy(playback.client.code, sizeof playback.client.code, tbx_span_of(code));
    return &playback.client;
}

bool tbx_web_playback_setup(const uint8_t *messages, size_t size) {
    return tbx_playback_setup(&playback, (tbx_span){messages, size});
}

bool tbx_web_playback_rewind(double tick) {
    return tbx_playback_rewind(&playback, (int64_t)tick);
}

void tbx_web_playback_load(const uint8_t *snapshots, size_t size) {
    tbx_playback_load(&playback, (tbx_span){snapshots, size});
}

int tbx_web_playback_show(double time) {
    return tbx_playback_show(&playback, time);
}

_Static_assert(TBX_PLAYBACK_WANTS_MORE == 1 && TBX_PLAYBACK_MALFORMED == 2, "playback.js has these numbers");
