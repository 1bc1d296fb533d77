#include "host/platform.h"

#include "host/system/schedule.h"

#include <sodium.h>
#include <uv.h>

static void fill_random(void *context, void *bytes, size_t size) {
    (void)context;
    randombytes_buf(bytes, size);
}

static int64_t steady_ns(void *context) {
    (void)context;
    return tbx_now_ns();
}

static int64_t date_ms(void *context) {
    (void)context;
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    return now.tv_sec * 1000 + now.tv_usec / 1000;
}

static void write_log(void *context, tbx_log_topic topic, const char *match, const char *text) {
    tbx_log_entry(((tbx_platform_outputs *)context)->log, topic, match, text);
}

static bool store(void *context, tbx_result *result) {
    return tbx_store_add(((tbx_platform_outputs *)context)->store, result);
}

static void load(void *context, tbx_lease *lease) {
    tbx_store_load(((tbx_platform_outputs *)context)->store, lease);
}

static void save(void *context, const tbx_saved_write *write) {
    tbx_store_save(((tbx_platform_outputs *)context)->store, write);
}

tbx_platform tbx_real_platform(tbx_platform_outputs *outputs, bool has_store) {
    if (!has_store) return (tbx_platform){fill_random, steady_ns, date_ms, write_log, .context = outputs};
    return (tbx_platform){fill_random, steady_ns, date_ms, write_log, store, load, save, outputs};
}
