#include "load/warnings.h"

#include "base/error.h"
#include <stdarg.h>
#include <stdio.h>

// On a clean network. What the plan adds to the network is allowed on top.
static const double LEAST_DELIVERED = 0.95, LONGEST_P99_MS = 250;

TBX_PRINTF(3) static void warn(tbx_load_warnings *warnings, const char *code, const char *format, ...) {
    tbx_load_warning *added = &warnings->items[warnings->count++];
    added->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(added->text, sizeof added->text, format, arguments);
    va_end(arguments);
}

tbx_load_warnings tbx_warnings_of(const tbx_plan *plan, const tbx_load_result *run) {
    tbx_load_warnings warnings = {0};
    const tbx_client_options *network = &plan->client;
    double delivered = run->figures.of[TBX_FIGURE_DELIVERED], p99_ms = run->figures.of[TBX_FIGURE_P99_MS];
    long long resumes = run->players.unasked_resumes;
    if (delivered < LEAST_DELIVERED - 2 * network->loss_percent / 100)
        warn(&warnings, "low_delivery", "Only %.0f%% of the snapshots due were delivered.", 100 * delivered);
    if (p99_ms > LONGEST_P99_MS + network->latency_ms + 2 * network->jitter_ms)
        warn(&warnings, "long_latency", "Input latency was %.0f ms at the 99th percentile.", p99_ms);
    if (resumes)
        warn(&warnings, "reconnects", "Players lost their connection and resumed %lld time%s, unasked.",
             resumes, resumes == 1 ? "" : "s");
    if (run->was_interrupted)
        warn(&warnings, "interrupted", "The run was interrupted, so it is shorter than was asked.");
    if (run->lacks_metrics)
        warn(&warnings, "metrics_unread",
             "The server's metrics could not always be read, so its figures are partial or missing.");
    return warnings;
}
