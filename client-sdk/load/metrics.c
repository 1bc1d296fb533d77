// Fetches and parses the server's /metrics.
#include "load/metrics.h"

#include "base/memory.h"
#include "load/clock.h"

#include <curl/curl.h>
#include <errno.h>
#include <math.h>
#include <string.h>

enum { TIMEOUT_MS = 900, MAX_PAGE_BYTES = 4 << 20, MAX_TOKEN_BYTES = 4096 };

struct tbx_scraper {
    CURL *curl;
    tbx_bytes page;
};

static size_t take_part(char *part, size_t size, size_t count, void *context) {
    tbx_bytes *page = context;
    if (page->count + size * count > MAX_PAGE_BYTES) return 0;
    tbx_bytes_append(page, part, size * count);
    return size * count;
}

static bool read_token_file(const char *path, char *line, int capacity, tbx_error *error) {
    FILE *file = fopen(path, "r");
    if (!file) return TBX_FAIL(error, "%s: %s", path, strerror(errno));
    bool has_line = fgets(line, capacity, file);
    fclose(file);
    return has_line || TBX_FAIL(error, "%s: expected a token on the first line", path);
}

static bool set_token(CURL *curl, const char *path, tbx_error *error) {
    char line[MAX_TOKEN_BYTES];
    const char *from_environment = getenv("TICKBOX_ADMIN_TOKEN");
    snprintf(line, sizeof line, "%s", from_environment ? from_environment : "");
    if (path && !read_token_file(path, line, sizeof line, error)) return false;
    char *token = line + (strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    token[strcspn(token, "\r\n")] = 0;
    if (!*token) return true;
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token);
    return true;
}

// With no proxy and no redirects, so that the token goes only where the user said.
tbx_scraper *tbx_scraper_open(const char *url, const char *token_file, tbx_error *error) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    tbx_scraper *scraper = tbx_alloc(1, sizeof *scraper);
    CURL *curl = scraper->curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)TIMEOUT_MS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_part);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &scraper->page);
    if (set_token(curl, token_file, error)) return scraper;
    tbx_scraper_free(scraper);
    return NULL;
}

void tbx_scraper_free(tbx_scraper *scraper) {
    if (!scraper) return;
    curl_easy_cleanup(scraper->curl);
    curl_global_cleanup();
    free(scraper->page.items);
    free(scraper);
}

static bool is_sample_of(const char *line, const char *name) {
    size_t size = strlen(name);
    return strncmp(line, name, size) == 0 && (line[size] == ' ' || line[size] == '{');
}

static void add_bucket(tbx_server_reading *reading, const char *line, double ticks) {
    const char *label = strstr(line, "le=\"");
    double bound = label ? strtod(label + strlen("le=\""), NULL) : NAN;
    if (!isfinite(bound) || reading->bucket_count == TBX_MAX_TICK_BUCKETS) return;
    reading->buckets[reading->bucket_count].bound = bound;
    reading->buckets[reading->bucket_count++].ticks = ticks;
}

static void read_line(tbx_server_reading *reading, const char *line) {
    const char *labels_end = strrchr(line, '}'), *number = strchr(labels_end ? labels_end : line, ' ');
    double value = number ? strtod(number, NULL) : NAN;
    if (!(value >= 0 && value < 1e18)) return;
    if (is_sample_of(line, "process_cpu_seconds_total")) reading->cpu_seconds = value;
    if (is_sample_of(line, "process_resident_memory_bytes")) reading->memory_bytes = value;
    if (is_sample_of(line, "tickbox_tick_seconds_sum")) reading->tick_seconds = value;
    if (is_sample_of(line, "tickbox_tick_seconds_count")) reading->ticks = value;
    if (is_sample_of(line, "tickbox_tick_seconds_bucket")) add_bucket(reading, line, value);
}

bool tbx_scraper_read(tbx_scraper *scraper, tbx_server_reading *reading, tbx_error *error) {
    *reading = (tbx_server_reading){0};
    scraper->page.count = 0;
    CURLcode outcome = curl_easy_perform(scraper->curl);
    if (outcome == CURLE_WRITE_ERROR) return TBX_FAIL(error, "the page is over %d bytes", MAX_PAGE_BYTES);
    if (outcome != CURLE_OK) return TBX_FAIL(error, "%s", curl_easy_strerror(outcome));
    long status = 0;
    curl_easy_getinfo(scraper->curl, CURLINFO_RESPONSE_CODE, &status);
    if (status != 200)
        return TBX_FAIL(error, "HTTP status %ld%s", status,
                        status == 401 ? "; give TICKBOX_ADMIN_TOKEN or --admin-token-file" : "");

    *reading = (tbx_server_reading){true, tbx_steady_seconds(), NAN, NAN, NAN, NAN};
    TBX_PUSH(&scraper->page, 0);
    char *rest = NULL;
    for (char *line = strtok_r((char *)scraper->page.items, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest))
        read_line(reading, line);
    reading->taken = !isnan(reading->ticks);
    return reading->taken || TBX_FAIL(error, "the page has no tickbox_tick_seconds");
}

// Estimates as Prometheus does: it interpolates within a bucket, and gives the last bound for anything above
// it.
static double tick_quantile(const tbx_server_reading *before, const tbx_server_reading *after, double share) {
    if (after->bucket_count == 0 || after->bucket_count != before->bucket_count) return NAN;
    double rank = share * (after->ticks - before->ticks), lower = 0, below = 0;
    for (size_t index = 0; index < after->bucket_count; index++) {
        double upper = after->buckets[index].bound,
               within = after->buckets[index].ticks - before->buckets[index].ticks;
        if (within >= rank) return lower + (upper - lower) * (rank - below) / (within - below);
        lower = upper;
        below = within;
    }
    return lower;
}

static double if_sane(double value) {
    return value >= 0 && value < 1e9 ? value : NAN;
}

tbx_server_work tbx_server_work_between(const tbx_server_reading *before, const tbx_server_reading *after) {
    tbx_server_work work = {NAN, NAN, NAN, after->taken ? after->memory_bytes : NAN};
    if (!before->taken || !after->taken || after->ticks <= before->ticks) return work;
    work.tick_mean_seconds =
        if_sane((after->tick_seconds - before->tick_seconds) / (after->ticks - before->ticks));
    work.tick_p99_seconds = if_sane(tick_quantile(before, after, 0.99));
    work.cores = if_sane((after->cpu_seconds - before->cpu_seconds) / (after->at - before->at));
    return work;
}
