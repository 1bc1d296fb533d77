// Prints a run's result as a table or as JSON.
#include "load/summary.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>

static double figure(const tbx_load_result *outcome, tbx_figure which) {
    return tbx_or_zero(outcome->figures.of[which]);
}

static void print_measures(const tbx_load_result *run) {
    printf("Delivered      %.4f of the snapshots due\n", figure(run, TBX_FIGURE_DELIVERED));
    printf("Downstream     %.0f bytes a second a player\n", figure(run, TBX_FIGURE_BYTES_DOWN));
    printf("Corrections    %.4f of snapshots moved the predicted player\n",
           figure(run, TBX_FIGURE_CORRECTIONS));
}

static void print_figures(const tbx_plan *plan, const tbx_load_result *run) {
    const tbx_headcount *players = &run->population.players, *spectators = &run->population.spectators;
    printf("Connected      %lld of %lld (%lld refused, %lld disconnected, %lld resumes)\n",
           (long long)players->connected, (long long)players->asked, (long long)tbx_kept_out(players),
           (long long)players->disconnects, (long long)run->players.resumes);
    if (plan->churn_percent > 0)
        printf("Churn          %lld joins, %lld leaves\n", (long long)run->players.joins,
               (long long)run->players.leaves);
    if (!isnan(run->figures.of[TBX_FIGURE_DELIVERED])) print_measures(run);
    if (isnan(run->figures.of[TBX_FIGURE_P50_MS]))
        puts("Input latency  not measured");
    else
        printf("Input latency  %.1f ms median, %.1f ms at the 99th percentile\n",
               figure(run, TBX_FIGURE_P50_MS), figure(run, TBX_FIGURE_P99_MS));
    if (spectators->asked)
        printf("Spectators     %lld of %lld, %.4f delivered, %.0f bytes a second each\n",
               (long long)spectators->connected, (long long)spectators->asked,
               figure(run, TBX_FIGURE_SPECTATOR_DELIVERED), figure(run, TBX_FIGURE_SPECTATOR_BYTES));
    if (!isnan(run->figures.of[TBX_FIGURE_TICK_MEAN_MS]))
        printf("Server         tick %.2f ms mean, %.2f ms at the 99th percentile; %.2f cores; %.1f MB\n",
               figure(run, TBX_FIGURE_TICK_MEAN_MS), figure(run, TBX_FIGURE_TICK_P99_MS),
               figure(run, TBX_FIGURE_SERVER_CPU), figure(run, TBX_FIGURE_SERVER_MB));
    printf("Tester         %.2f of a core on its busiest thread, %.1f s behind its pace\n",
           figure(run, TBX_FIGURE_TESTER_CPU), run->seconds_behind);
}

void tbx_print_table(const tbx_verdict *verdict) {
    if (verdict->shown->population.players.asked) print_figures(verdict->plan, verdict->shown);
    for (const tbx_load_warning *warning = verdict->warnings.items; warning->code; warning++)
        printf("Warning        %s\n", warning->text);
    printf("%-15s%s. %s\n", verdict->capacity ? "Capacity" : "Verdict", verdict->answer,
           verdict->explanation);
}

static json_t *number_or_null(double value) {
    return isnan(value) ? json_null() : json_real(value);
}

static json_t *broken_json(const tbx_plan *plan, const tbx_load_result *run) {
    json_t *list = json_array();
    for (tbx_threshold_id id = 0; run->population.players.asked && id < TBX_THRESHOLD_COUNT; id++)
        if (tbx_threshold_broke(id, plan->thresholds, &run->figures))
            json_array_append_new(list,
                                  json_pack("{ss sf so}", "threshold", tbx_thresholds[id].flag, "bound",
                                            plan->thresholds[id], "found",
                                            number_or_null(run->figures.of[tbx_thresholds[id].figure])));
    return list;
}

static json_t *reasons_json(const tbx_population *population) {
    json_t *counts = json_object();
    for (size_t index = 0; index < TBX_MAX_REASONS && population->reasons[index].count; index++)
        json_object_set_new(counts, population->reasons[index].text,
                            json_integer(population->reasons[index].count));
    return counts;
}

static json_t *spectators_json(const tbx_load_result *run) {
    const tbx_headcount *count = &run->population.spectators;
    return json_pack("{sI sI sI sI sf sf}", "asked", (json_int_t)count->asked, "connected",
                     (json_int_t)count->connected, "disconnects", (json_int_t)count->disconnects, "refused",
                     (json_int_t)tbx_kept_out(count), "delivered",
                     figure(run, TBX_FIGURE_SPECTATOR_DELIVERED), "bytes_per_s",
                     figure(run, TBX_FIGURE_SPECTATOR_BYTES));
}

static json_t *server_json(const tbx_load_result *run) {
    const double *of = run->figures.of;
    return json_pack("{s{so so} so so}", "tick_ms", "mean", number_or_null(of[TBX_FIGURE_TICK_MEAN_MS]),
                     "p99", number_or_null(of[TBX_FIGURE_TICK_P99_MS]), "cpu",
                     number_or_null(of[TBX_FIGURE_SERVER_CPU]), "memory_mb",
                     number_or_null(of[TBX_FIGURE_SERVER_MB]));
}

static json_t *outcome_json(const tbx_plan *plan, const tbx_load_result *run) {
    const tbx_headcount *count = &run->population.players;
    const double *of = run->figures.of;
    const struct {
        const char *key;
        json_t *value; // NULL leaves the key out
    } rows[] = {
        {"players", json_integer(count->asked)},
        {"connected", json_integer(count->connected)},
        {"disconnects", json_integer(count->disconnects)},
        {"refused", json_integer(tbx_kept_out(count))},
        {"resumes", json_integer(run->players.resumes)},
        {"joins", json_integer(run->players.joins)},
        {"leaves", json_integer(run->players.leaves)},
        {"websockets", json_integer(run->population.over_websocket)},
        {"seconds", json_real(run->seconds)},
        {"delivered", json_real(figure(run, TBX_FIGURE_DELIVERED))},
        {"bytes_per_player_s", json_real(figure(run, TBX_FIGURE_BYTES_DOWN))},
        {"upstream_per_player_s", json_real(figure(run, TBX_FIGURE_BYTES_UP))},
        {"corrections", json_real(figure(run, TBX_FIGURE_CORRECTIONS))},
        {"late_inputs", json_real(figure(run, TBX_FIGURE_LATE_INPUTS))},
        {"input_latency_ms",
         json_pack("{so so so}", "p50", number_or_null(of[TBX_FIGURE_P50_MS]), "p90",
                   number_or_null(of[TBX_FIGURE_P90_MS]), "p99", number_or_null(of[TBX_FIGURE_P99_MS]))},
        {"spectators", plan->spectators ? spectators_json(run) : NULL},
        {"server", plan->metrics_url ? server_json(run) : NULL},
        {"tester", json_pack("{sb sf sf sf}", "bottleneck", tbx_tester_fell_behind(&run->figures), "cpu",
                             figure(run, TBX_FIGURE_TESTER_CPU), "seconds_behind", run->seconds_behind,
                             "memory_mb", figure(run, TBX_FIGURE_TESTER_MB))},
        {"reasons", reasons_json(&run->population)},
        {"broken", broken_json(plan, run)},
    };
    json_t *object = json_object();
    for (size_t index = 0; index < TBX_COUNT(rows); index++)
        if (rows[index].value) json_object_set_new(object, rows[index].key, rows[index].value);
    return object;
}

static json_t *capacity_json(const tbx_plan *plan, const tbx_capacity *capacity) {
    static const char *const ends[] = {"threshold", "tester", "max_players", "interrupt"};
    json_t *steps = json_array();
    TBX_EACH (tbx_load_step, step, &capacity->steps) {
        json_t *entry = outcome_json(plan, &step->outcome);
        json_object_set_new(entry, "held", json_boolean(step->result == TBX_HELD));
        json_array_append_new(steps, entry);
    }
    return json_pack("{sI ss so so so}", "players", (json_int_t)capacity->held.players, "ended_by",
                     ends[capacity->end], "failed_at",
                     capacity->failed.players ? json_integer(capacity->failed.players) : json_null(),
                     "broken", broken_json(plan, &capacity->failed.outcome), "steps", steps);
}

void tbx_print_json(const tbx_verdict *verdict) {
    json_t *report = outcome_json(verdict->plan, verdict->shown);
    json_object_set_new(report, "passed", json_boolean(verdict->passed));
    json_t *warnings = json_array();
    for (const tbx_load_warning *warning = verdict->warnings.items; warning->code; warning++)
        json_array_append_new(warnings,
                              json_pack("{ss ss}", "code", warning->code, "message", warning->text));
    json_object_set_new(report, "warnings", warnings);
    json_object_set_new(report, "verdict", json_string(verdict->answer));
    if (verdict->capacity)
        json_object_set_new(report, "capacity", capacity_json(verdict->plan, verdict->capacity));
    json_dumpf(report, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(report);
}

void tbx_print_problems(const tbx_verdict *verdict) {
    const tbx_plan *plan = verdict->plan;
    const tbx_load_result *run = verdict->judged;
    const tbx_population *population = &run->population;
    tbx_clear_progress();
    if (population->players.asked == 0) return;
    const char *whom = plan->spectators ? "players and spectators" : "players";
    for (size_t index = 0; index < TBX_MAX_REASONS && population->reasons[index].count; index++)
        fprintf(stderr, "%lld of the %s: %s\n", (long long)population->reasons[index].count, whom,
                population->reasons[index].text);
    long long waiting = (long long)figure(run, TBX_FIGURE_KEPT_OUT) - population->players.refused -
                        population->spectators.refused;
    if (waiting > 0)
        fprintf(stderr, "%lld of the %s: no answer from %s by the end of the run\n", waiting, whom,
                plan->client.address);
    for (tbx_threshold_id id = 0; id < TBX_THRESHOLD_COUNT; id++)
        if (tbx_threshold_broke(id, plan->thresholds, &run->figures))
            fprintf(stderr, "broke %s\n", tbx_threshold_violation(id, plan->thresholds, &run->figures).text);
    if (tbx_tester_fell_behind(&run->figures))
        fprintf(stderr,
                "warning: this tester missed its own pace for %.1f s, so the figures are partly its own\n",
                run->seconds_behind);
}
