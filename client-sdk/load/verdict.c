// Decides whether a run passed, and words the explanation.
#include "load/verdict.h"

#include <stdio.h>
#include <string.h>

#define TESTER_ADVICE "Give it more --threads, and cores that nothing else uses."

static const char *players_word(int64_t count) {
    return count == 1 ? "player" : "players";
}

static bool nothing_answered(const tbx_load_result *run) {
    const tbx_population *population = &run->population;
    return population->players.asked && !run->was_interrupted && !population->turned_away &&
           !population->players.connected && !population->players.disconnects && !run->players.joins;
}

// The headline must not look better than the run was.
static tbx_verdict qualified(tbx_verdict verdict) {
    tbx_load_result shown = *verdict.shown;
    shown.was_interrupted |= verdict.capacity && verdict.capacity->end == TBX_ENDED_BY_INTERRUPT;
    verdict.warnings = tbx_warnings_of(verdict.plan, &shown);
    size_t count = verdict.warnings.count, used = strlen(verdict.answer);
    if (count)
        snprintf(verdict.answer + used, sizeof verdict.answer - used, ", with %zu warning%s", count,
                 count == 1 ? "" : "s");
    if (nothing_answered(verdict.shown)) {
        snprintf(verdict.answer, sizeof verdict.answer, "Nothing answered");
        snprintf(verdict.explanation, sizeof verdict.explanation,
                 "Check the address, and that the server is running.");
    }
    return verdict;
}

tbx_verdict tbx_verdict_of_run(const tbx_plan *plan, const tbx_load_result *outcome) {
    tbx_verdict verdict = {plan,
                           NULL,
                           outcome,
                           outcome,
                           !tbx_any_threshold_broke(plan->thresholds, &outcome->figures),
                           tbx_tester_fell_behind(&outcome->figures)};
    snprintf(verdict.answer, sizeof verdict.answer, "%lld %s %s", (long long)plan->players,
             players_word(plan->players), verdict.passed ? "passed" : "failed");
    snprintf(verdict.explanation, sizeof verdict.explanation, "%s%s",
             verdict.passed ? "Every threshold held." : "Not every threshold held.",
             verdict.tester_is_bottleneck
                 ? " The tester was itself the bottleneck, so the figures are partly its own. " TESTER_ADVICE
                 : "");
    return qualified(verdict);
}

static void explain(const tbx_capacity *capacity, char *text, size_t size) {
    long long failed_at = capacity->failed.players;
    switch (capacity->end) {
    case TBX_ENDED_BY_THRESHOLD:
        snprintf(text, size, "A threshold broke at %lld%s.", failed_at,
                 capacity->failed.outcome.population.players.connected ? "" : ", with nobody left connected");
        break;
    case TBX_ENDED_BY_TESTER:
        snprintf(text, size,
                 "At %lld the tester was itself the bottleneck, so the server may hold more. " TESTER_ADVICE,
                 failed_at);
        break;
    case TBX_ENDED_BY_MAX_PLAYERS: snprintf(text, size, "Nothing broke up to --max-players."); break;
    case TBX_ENDED_BY_INTERRUPT: snprintf(text, size, "The search was interrupted."); break;
    }
}

tbx_verdict tbx_verdict_of_search(const tbx_plan *plan, const tbx_capacity *capacity) {
    const tbx_load_step *held = &capacity->held, *failed = &capacity->failed;
    tbx_verdict verdict = {plan,
                           capacity,
                           held->players ? &held->outcome : &failed->outcome,
                           failed->players ? &failed->outcome : &held->outcome,
                           held->players > 0,
                           capacity->end == TBX_ENDED_BY_TESTER};
    snprintf(verdict.answer, sizeof verdict.answer, "%s%lld %s",
             capacity->end == TBX_ENDED_BY_THRESHOLD ? "" : "At least ", (long long)held->players,
             players_word(held->players));
    if (!verdict.passed) snprintf(verdict.answer, sizeof verdict.answer, "No load held");
    explain(capacity, verdict.explanation, sizeof verdict.explanation);
    return qualified(verdict);
}
