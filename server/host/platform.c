#include "host/platform.h"

#include "host/schedule.h"

#include <sodium.h>

static void fill_random(void *host, void *bytes, size_t size) {
    (void)host;
    randombytes_buf(bytes, size);
}

static int64_t steady_ns(void *host) {
    (void)host;
    return tbx_now_ns();
}

static int64_t date_ms(void *host) {
    (void)host;
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    return now.tv_sec * 1000 + now.tv_usec / 1000;
}

static void write_log(void *host, tbx_log_topic topic, const char *match, const char *text) {
    tbx_log_entry(((tbx_host *)host)->log, topic, match, text);
}

static void store(void *host, tbx_result *result) {
    tbx_store_add(((tbx_host *)host)->store, result);
}

tbx_platform tbx_real_platform(tbx_host *host) {
    return (tbx_platform){fill_random, steady_ns, date_ms, write_log, host->options->data ? store : NULL,
                          host};
}
