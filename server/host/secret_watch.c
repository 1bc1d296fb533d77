#include "host/secret_watch.h"

#include "host/system/schedule.h"

#include <string.h>

struct tbx_secret_watch {
    const char *file;
    int64_t read_at_ns;
    bool is_broken;
};

tbx_secret_watch *tbx_secret_watch_new(const char *file) {
    return tbx_clone(&(tbx_secret_watch){file, tbx_now_ns()}, sizeof(tbx_secret_watch));
}

void tbx_secret_watch_free(tbx_secret_watch *watch) {
    free(watch);
}

// Only this thread changes the hub's secrets, so it may read them without the lock.
static bool are_unchanged(const tbx_texts *secrets, const tbx_hub *hub) {
    bool same = secrets->count == hub->secrets.count;
    for (size_t index = 0; same && index < secrets->count; index++)
        same = strcmp(secrets->items[index], hub->secrets.items[index]) == 0;
    return same;
}

void tbx_secret_watch_poll(tbx_secret_watch *watch, tbx_hub *hub, tbx_log *log) {
    if (tbx_now_ns() - watch->read_at_ns < TBX_SECOND_NS / 2) return;
    watch->read_at_ns = tbx_now_ns();
    tbx_texts secrets = {0};
    tbx_error error;
    bool ok = tbx_secrets_load(watch->file, &secrets, &error);
    if (!ok && !watch->is_broken)
        tbx_log_write(log, TBX_LOG_WARNING, "the secrets stay as they were: %s", error.text);
    watch->is_broken = !ok;
    size_t count = secrets.count;
    if (ok && !are_unchanged(&secrets, hub)) {
        tbx_hub_set_secrets(hub, &secrets);
        tbx_log_write(log, TBX_LOG_SERVER, "the secrets have changed: there are now %zu", count);
    }
    tbx_texts_free(&secrets);
}
