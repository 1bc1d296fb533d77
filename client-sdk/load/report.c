// Writes the HTML report.
#include "load/report.h"

#include "load/chart.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <time.h>

static const unsigned char style[] = {
#include "report_style.inc"
};

static const tbx_chart charts[] = {
    {"Players",
     "",
     1,
     {{"connected", TBX_FIGURE_CONNECTED},
      {"spectators", TBX_FIGURE_WATCHING},
      {"asked for", TBX_FIGURE_ASKED}}},
    {"Input latency",
     "ms",
     1,
     {{"median", TBX_FIGURE_P50_MS}, {"99th percentile", TBX_FIGURE_P99_MS}, {"90th", TBX_FIGURE_P90_MS}}},
    {"Delivery",
     "% of the snapshots due",
     100,
     {{"players", TBX_FIGURE_DELIVERED}, {"spectators", TBX_FIGURE_SPECTATOR_DELIVERED}},
     .ends_at_100 = true},
    {"Bytes", "a second, a player", 1, {{"down", TBX_FIGURE_BYTES_DOWN}, {"up", TBX_FIGURE_BYTES_UP}}},
    {"Server tick",
     "ms",
     1,
     {{"mean", TBX_FIGURE_TICK_MEAN_MS}, {"99th percentile", TBX_FIGURE_TICK_P99_MS}}},
    {"Memory", "MB", 1, {{"server", TBX_FIGURE_SERVER_MB}, {"tester, at its peak", TBX_FIGURE_TESTER_MB}}},
    {"Prediction",
     "% of snapshots",
     100,
     {{"corrections", TBX_FIGURE_CORRECTIONS}, {"late inputs", TBX_FIGURE_LATE_INPUTS}}},
    {"CPU",
     "% of a core",
     100,
     {{"server", TBX_FIGURE_SERVER_CPU},
      {"busiest tester thread", TBX_FIGURE_TESTER_CPU},
      {"tester behind", TBX_FIGURE_TESTER_BEHIND}}},
};

// The figures shown as tiles, and as the columns of a search's table.
static const struct {
    const char *label;
    tbx_figure figure;
    double scale;
    int decimals;
    const char *unit;
} highlights[] = {
    {"Connected", TBX_FIGURE_CONNECTED, 1, 0, ""},
    {"Delivered", TBX_FIGURE_DELIVERED, 100, 2, "%"},
    {"Input latency, p99", TBX_FIGURE_P99_MS, 1, 0, " ms"},
    {"Down, a player", TBX_FIGURE_BYTES_DOWN, 1, 0, " B/s"},
    {"Server tick, p99", TBX_FIGURE_TICK_P99_MS, 1, 2, " ms"},
    {"Server memory", TBX_FIGURE_SERVER_MB, 1, 1, " MB"},
    {"Tester CPU", TBX_FIGURE_TESTER_CPU, 100, 0, "%"},
};

// Escapes text that came from the user or the server.
static void write_text(FILE *out, const char *text) {
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
    }
}

static bool is_shown(const tbx_verdict *verdict, size_t highlight) {
    return !isnan(verdict->shown->figures.of[highlights[highlight].figure]);
}

static void write_highlight(FILE *out, const char *tag, size_t index, const tbx_load_result *outcome) {
    double value = outcome->figures.of[highlights[index].figure] * highlights[index].scale;
    fprintf(out, "<%s>", tag);
    if (!isnan(value)) fprintf(out, "%.*f%s", highlights[index].decimals, value, highlights[index].unit);
    fprintf(out, "</%s>", tag);
}

static void write_answer(FILE *out, const tbx_verdict *verdict) {
    const double *bounds = verdict->plan->thresholds;
    const tbx_load_result *judged = verdict->judged;
    fprintf(out, "<header class='%s'><small>%s of ",
            verdict->tester_is_bottleneck || (verdict->passed && verdict->warnings.count) ? "doubt"
            : verdict->passed                                                             ? "good"
                                                                                          : "bad",
            verdict->capacity ? "Capacity" : "Load test");
    write_text(out, verdict->plan->client.address);
    fprintf(out, "</small><h1>%s</h1><p>%s</p><ul>", verdict->answer, verdict->explanation);
    for (const tbx_load_warning *warning = verdict->warnings.items; warning->code; warning++)
        fprintf(out, "<li>%s</li>", warning->text);
    for (tbx_threshold_id id = 0; judged->population.players.asked && id < TBX_THRESHOLD_COUNT; id++)
        if (tbx_threshold_broke(id, bounds, &judged->figures))
            fprintf(out, "<li>%s</li>", tbx_threshold_violation(id, bounds, &judged->figures).text);
    for (size_t index = 0; index < TBX_MAX_REASONS && judged->population.reasons[index].count; index++) {
        fprintf(out, "<li>%lld not connected: ", (long long)judged->population.reasons[index].count);
        write_text(out, judged->population.reasons[index].text);
        fputs("</li>", out);
    }
    fputs("</ul></header>\n", out);
}

static void write_tiles(FILE *out, const tbx_verdict *verdict) {
    const tbx_load_result *shown = verdict->shown;
    if (shown->population.players.asked == 0) return;
    fprintf(out, "<h2>With %lld players, over %.0f s</h2><div class='tiles'>",
            (long long)shown->population.players.asked, shown->seconds);
    for (size_t index = 0; index < TBX_COUNT(highlights); index++) {
        if (!is_shown(verdict, index)) continue;
        fprintf(out, "<div><small>%s</small>", highlights[index].label);
        write_highlight(out, "b", index, shown);
        fputs("</div>", out);
    }
    fputs("</div>\n", out);
}

static void write_charts(FILE *out, const tbx_plan *plan, const tbx_timeline *timeline) {
    fputs("<h2>Over time</h2><div class='charts'>\n", out);
    for (size_t index = 0; index < TBX_COUNT(charts); index++)
        tbx_write_chart(out, &charts[index], timeline, plan->thresholds);
    fputs("</div><p class='note'>Dashed lines are thresholds.", out);
    if (timeline->halvings) fprintf(out, " Each point is the worst second of %d.", 1 << timeline->halvings);
    if (!plan->metrics_url)
        fputs(" With --metrics, the server's tick time, memory and CPU are here too.", out);
    fputs("</p>\n", out);
}

static void write_step_result(FILE *out, const tbx_plan *plan, const tbx_load_step *step) {
    static const char *const cells[] = {"'good'>held", "'bad'>broke", "'doubt'>the tester fell behind"};
    fprintf(out, "<td class=%s", cells[step->result]);
    for (tbx_threshold_id id = 0; step->result == TBX_BROKE && id < TBX_THRESHOLD_COUNT; id++)
        if (tbx_threshold_broke(id, plan->thresholds, &step->outcome.figures))
            fprintf(out, " --%s", tbx_thresholds[id].flag);
    fputs("</td>", out);
}

static void write_steps(FILE *out, const tbx_verdict *verdict) {
    fputs("<h2>Loads, in the order tried</h2><div class='sheet'><table class='steps'><tr><th>Players</th>",
          out);
    for (size_t index = 0; index < TBX_COUNT(highlights); index++)
        if (is_shown(verdict, index)) fprintf(out, "<th>%s</th>", highlights[index].label);
    fputs("<th>Result</th></tr>\n", out);
    TBX_EACH (tbx_load_step, step, &verdict->capacity->steps) {
        fprintf(out, "<tr><td>%lld</td>", (long long)step->players);
        for (size_t index = 0; index < TBX_COUNT(highlights); index++)
            if (is_shown(verdict, index)) write_highlight(out, "td", index, &step->outcome);
        write_step_result(out, verdict->plan, step);
        fputs("</tr>\n", out);
    }
    fputs("</table></div>\n", out);
}

static void write_settings(FILE *out, const tbx_plan *plan) {
    char ended[32];
    time_t now = time(NULL);
    strftime(ended, sizeof ended, "%Y-%m-%d %H:%M UTC", gmtime(&now));
    fprintf(out,
            "<h2>Settings</h2><div class='sheet'><table class='settings'>"
            "<tr><th>Ended</th><td>%s</td></tr>"
            "<tr><th>Load</th><td>%g%% by WebSocket, %lld spectators, a ramp of %g s, seed %lld</td></tr>"
            "<tr><th>Each minute</th><td>%g%% of the players are replaced, and %g%% reconnect</td></tr>"
            "<tr><th>Added to the network</th><td>%g ms of latency, %g ms of jitter, %g%% loss</td></tr>"
            "<tr><th>Tester threads</th><td>%lld</td></tr><tr><th>Thresholds</th><td>",
            ended, plan->websocket_percent, (long long)plan->spectators, plan->ramp_seconds,
            (long long)plan->seed, plan->churn_percent, plan->reconnect_percent, plan->client.latency_ms,
            plan->client.jitter_ms, plan->client.loss_percent, (long long)plan->threads);
    for (tbx_threshold_id id = 0; id < TBX_THRESHOLD_COUNT; id++)
        if (plan->thresholds[id] >= 0)
            fprintf(out, "--%s %g ", tbx_thresholds[id].flag, plan->thresholds[id]);
    fputs("</td></tr></table></div>\n", out);
}

bool tbx_write_report(const char *path, const tbx_verdict *verdict, const tbx_timeline *timeline,
                      tbx_error *error) {
    FILE *out = fopen(path, "w");
    if (!out) return TBX_FAIL(error, "%s: %s", path, strerror(errno));
    fprintf(out,
            "<!doctype html>\n<html lang='en'><meta charset='utf-8'>\n"
            "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src "
            "'unsafe-inline'\">\n"
            "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
            "<title>Tickbox: %s</title>\n<style>%.*s</style>\n",
            verdict->answer, (int)sizeof style, (const char *)style);
    write_answer(out, verdict);
    write_tiles(out, verdict);
    write_charts(out, verdict->plan, timeline);
    if (verdict->capacity) write_steps(out, verdict);
    write_settings(out, verdict->plan);
    fputs("</html>\n", out);
    bool failed = ferror(out);
    return (fclose(out) == 0 && !failed) || TBX_FAIL(error, "%s: %s", path, strerror(errno));
}
