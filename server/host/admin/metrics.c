#include "host/admin/metrics.h"

#include "host/admin/access.h"
#include "host/admin/admin.h"
#include "host/admin/json_reply.h"

#include <stdio.h>
#include <string.h>

// Everything that one scrape reports. To add a metric, read it into here and give it a row below.
typedef struct {
    const tbx_admin *admin;
    tbx_metrics metrics;
    tbx_metric draining, tick_rate, max_matches, max_clients, log_dropped;
    tbx_metric results_stored, results_waiting, results_dropped, store_failures;
    tbx_metric saved_writes, saved_refused, backend_failures, backend_waiting;
    tbx_metric cpu_ns, resident_bytes, started_at_ns;
} scrape;

static int64_t ns_of(uv_timeval_t time) {
    return (int64_t)time.tv_sec * 1000000000 + (int64_t)time.tv_usec * 1000;
}

static void collect(scrape *now, const tbx_admin *admin) {
    const tbx_hub *hub = admin->hub;
    uv_rusage_t usage = {0};
    size_t resident_bytes = 0;
    uv_getrusage(&usage);
    uv_resident_set_memory(&resident_bytes);
    now->admin = admin;
    tbx_metrics_sum(&now->metrics, hub->metrics, hub->options.workers + 1);
    now->draining = admin->hub->draining;
    now->tick_rate = hub->tick_rate;
    now->max_matches = hub->options.limits.matches;
    now->max_clients = hub->options.limits.clients;
    now->log_dropped = tbx_log_dropped(admin->log);
    tbx_store_counts store = admin->store ? tbx_store_read_counts(admin->store) : (tbx_store_counts){0};
    now->results_stored = store.stored;
    now->results_waiting = store.waiting;
    now->results_dropped = store.dropped;
    now->store_failures = store.failures;
    now->saved_writes = store.saved_writes;
    now->saved_refused = store.saved_refused;
    now->backend_failures = store.backend_failures;
    now->backend_waiting = store.outbox_rows;
    now->cpu_ns = ns_of(usage.ru_utime) + ns_of(usage.ru_stime);
    now->resident_bytes = (int64_t)resident_bytes;
    now->started_at_ns = admin->started_at_ms * 1000000;
}

// A sampler writes one metric's samples from a member of the scrape.
typedef void sampler(FILE *out, const char *name, const void *member);

static double seconds_of(int64_t time_ns) {
    return (double)time_ns / 1e9;
}

static void as_count(FILE *out, const char *name, const void *metric) {
    fprintf(out, "%s %lld\n", name, (long long)tbx_metric_read(metric));
}

static void as_seconds(FILE *out, const char *name, const void *metric) {
    fprintf(out, "%s %.6f\n", name, seconds_of(tbx_metric_read(metric)));
}

static void as_buckets(FILE *out, const char *name, const void *member) {
    const tbx_histogram *histogram = member;
    long long count = 0;
    for (size_t bucket = 0; bucket < TBX_BUCKETS; bucket++) {
        count += histogram->counts[bucket];
        fprintf(out, "%s_bucket{le=\"%g\"} %lld\n", name, seconds_of(tbx_bucket_bounds_ns[bucket]), count);
    }
    count += histogram->counts[TBX_BUCKETS];
    fprintf(out, "%s_bucket{le=\"+Inf\"} %lld\n", name, count);
    fprintf(out, "%s_sum %.6f\n%s_count %lld\n", name, seconds_of(histogram->sum_ns), name, count);
}

static void by_reason(FILE *out, const char *name, const void *member) {
    const tbx_metric *refusals = member;
    for (size_t reason = 0; reason < TBX_REFUSAL_COUNT; reason++)
        fprintf(out, "%s{reason=\"%s\"} %lld\n", name, tbx_refusal_labels[reason],
                (long long)refusals[reason]);
}

static void loads(FILE *out, const char *name, const void *admin) {
    const tbx_hub *hub = (*(const tbx_admin *const *)admin)->hub;
    for (size_t worker = 0; worker < hub->options.workers; worker++)
        fprintf(out, "%s{worker=\"%zu\"} %.6f\n", name, worker,
                (double)tbx_metric_read(&hub->metrics[worker].load_ppm) / 1e6);
}

static void write_label_value(FILE *out, const char *text) {
    for (; *text; text++) {
        if (strchr("\\\"\n", *text)) fputc('\\', out);
        fputc(*text == '\n' ? 'n' : *text, out);
    }
}

static void build(FILE *out, const char *name, const void *member) {
    const tbx_admin *admin = *(const tbx_admin *const *)member;
    tbx_game_version *version = tbx_hub_game_version(admin->hub);
    fprintf(out, "%s{version=\"%s\",game=\"", name, admin->version);
    write_label_value(out, version->game.name);
    fputs("\"} 1\n", out);
    tbx_game_version_release(version);
}

#define COUNTER(name, member, write, help) \
    { name, "counter", help, offsetof(scrape, member), write }
#define GAUGE(name, member, write, help) \
    { name, "gauge", help, offsetof(scrape, member), write }
#define HISTOGRAM(name, member, help) \
    { name, "histogram", help, offsetof(scrape, member), as_buckets }

static const struct {
    const char *name, *type, *help;
    size_t member;
    sampler *write;
} METRICS[] = {
    HISTOGRAM("tickbox_tick_seconds", metrics.tick, "Time a thread took to tick all its matches and send."),
    HISTOGRAM("tickbox_tick_lateness_seconds", metrics.lateness, "How long after it was due a tick began."),
    HISTOGRAM("tickbox_round_trip_seconds", metrics.round_trip, "Clients' round trips."),
    COUNTER("tickbox_tick_overruns_total", metrics.overruns, as_count, "Ticks that took longer than a tick."),
    COUNTER("tickbox_ticks_skipped_total", metrics.skipped, as_count, "Ticks given up after a stall."),
    COUNTER("tickbox_script_seconds_total", metrics.script_ns, as_seconds, "Time spent in the game's rules."),
    COUNTER("tickbox_sent_bytes_total", metrics.sent_bytes, as_count, "Bytes sent to clients."),
    COUNTER("tickbox_received_bytes_total", metrics.received_bytes, as_count, "Bytes received from clients."),
    COUNTER("tickbox_snapshots_sent_total", metrics.snapshots_sent, as_count, "Snapshots sent."),
    COUNTER("tickbox_snapshots_lost_total", metrics.snapshots_lost, as_count,
            "Snapshots never acknowledged."),
    COUNTER("tickbox_inputs_total", metrics.inputs, as_count, "Players' inputs, one a tick."),
    COUNTER("tickbox_late_inputs_total", metrics.late_inputs, as_count, "Inputs that missed their tick."),
    COUNTER("tickbox_joins_total", metrics.joins, as_count, "Players and spectators who were seated."),
    COUNTER("tickbox_refusals_total", metrics.refusals, by_reason,
            "Clients, packets and requests turned away."),
    COUNTER("tickbox_replays_total", metrics.replays, as_count, "Replay files finished."),
    COUNTER("tickbox_replays_cut_total", metrics.replays_cut, as_count, "Replays cut short by a limit."),
    COUNTER("tickbox_replay_write_errors_total", metrics.replay_write_errors, as_count,
            "Tries at writing replays that failed, or took over five seconds."),
    GAUGE("tickbox_replay_bytes", metrics.replay_bytes, as_count, "What replays take of their cap."),
    COUNTER("tickbox_checkpoints_total", metrics.checkpoints, as_count, "Checkpoints written."),
    COUNTER("tickbox_checkpoint_seconds_total", metrics.checkpoint_ns, as_seconds,
            "Time spent on checkpoints and their logs."),
    COUNTER("tickbox_checkpoint_failures_total", metrics.checkpoint_failures, as_count,
            "Writes of matches' files that failed, or took over two seconds."),
    COUNTER("tickbox_matches_revived_total", metrics.revived, as_count,
            "Matches of an earlier run that went on."),
    COUNTER("tickbox_matches_set_aside_total", metrics.set_aside, as_count,
            "Matches of an earlier run that could not."),
    GAUGE("tickbox_matches_unprotected", metrics.unprotected, as_count,
          "Matches that a crash would end, despite --data."),
    COUNTER("tickbox_log_dropped_total", log_dropped, as_count, "Log entries that came too fast to write."),
    COUNTER("tickbox_results_stored_total", results_stored, as_count, "Rounds written to the database."),
    COUNTER("tickbox_results_dropped_total", results_dropped, as_count,
            "Rounds lost: too many were waiting."),
    COUNTER("tickbox_store_failures_total", store_failures, as_count, "Writes to the database that failed."),
    COUNTER("tickbox_saved_writes_total", saved_writes, as_count, "Saved values written."),
    COUNTER("tickbox_saved_refused_total", saved_refused, as_count, "Saved values refused as out of date."),
    COUNTER("tickbox_backend_failures_total", backend_failures, as_count,
            "Calls to the backend that failed."),
    GAUGE("tickbox_backend_waiting", backend_waiting, as_count,
          "Writes that the backend has yet to confirm."),
    GAUGE("tickbox_results_waiting", results_waiting, as_count, "Rounds not yet written to the database."),
    GAUGE("tickbox_players", metrics.players, as_count, "People with a seat, those away included."),
    GAUGE("tickbox_spectators", metrics.spectators, as_count, "Spectators."),
    GAUGE("tickbox_bots", metrics.bots, as_count, "Bots."),
    GAUGE("tickbox_matches", metrics.matches, as_count, "Matches."),
    GAUGE("tickbox_max_clients", max_clients, as_count, "The limit on players and spectators."),
    GAUGE("tickbox_max_matches", max_matches, as_count, "The limit on matches."),
    GAUGE("tickbox_tick_rate_hertz", tick_rate, as_count, "Ticks a second that the game asks for."),
    GAUGE("tickbox_worker_load", admin, loads, "The share of recent time that a thread's matches took."),
    GAUGE("tickbox_draining", draining, as_count, "1 once the server takes no new players."),
    GAUGE("tickbox_build_info", admin, build, "Always 1, with the server's version and the game's name."),
    COUNTER("process_cpu_seconds_total", cpu_ns, as_seconds, "User and system CPU time."),
    GAUGE("process_resident_memory_bytes", resident_bytes, as_count, "Resident memory."),
    GAUGE("process_start_time_seconds", started_at_ns, as_seconds, "When the server started, since 1970."),
};

static bool may_read(tbx_http_request *request) {
    const tbx_admin *admin = request->context;
    if (request->origin.is_local || admin->public_metrics) return true;
    if (admin->tokens.count > 0) return tbx_require_admin(request);
    tbx_reply_error(request, MHD_HTTP_FORBIDDEN, "local_only",
                    "only the server's own machine may read the metrics: " TBX_HOW_TO_ENABLE_ADMIN
                    ", or with --public-metrics");
    return false;
}

void tbx_serve_metrics(tbx_http_request *request) {
    if (!tbx_require_get(request) || !may_read(request)) return;
    scrape now;
    collect(&now, request->context);
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) abort();
    for (size_t index = 0; index < TBX_COUNT(METRICS); index++) {
        const char *name = METRICS[index].name;
        fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, METRICS[index].help, name, METRICS[index].type);
        METRICS[index].write(out, name, (const char *)&now + METRICS[index].member);
    }
    if (fclose(out) != 0) abort();
    tbx_reply(request, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8",
              (tbx_span){(uint8_t *)text, size});
    free(text);
}
