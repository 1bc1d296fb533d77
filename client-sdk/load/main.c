// `tickbox-load`: fills a server with players, and reports how it went for them.
#include "base/random.h"
#include "flags/flags.h"
#include "load/clock.h"
#include "load/options.h"
#include "load/report.h"
#include "load/summary.h"
#include "secure/token/token.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;

static void interrupt(int number) {
    (void)number;
    interrupted = interrupted + 1;
}

// Raises the limit on open files. Each client needs a socket, and running out would look like a refusal by
// the server.
static bool allow_sockets(const tbx_plan *plan, tbx_error *error) {
    rlim_t clients = (rlim_t)((plan->find_capacity ? plan->max_players : plan->players) + plan->spectators),
           needed = clients + 64 + 4 * (rlim_t)plan->threads;
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) return true;
    if (files.rlim_max < needed)
        return TBX_FAIL(
            error, "%llu clients need %llu open files, and the limit is %llu: raise it, or lower %s",
            (unsigned long long)clients, (unsigned long long)needed, (unsigned long long)files.rlim_max,
            plan->find_capacity ? "--max-players" : "--players");
    // A WebSocket that is closing outlasts its player.
    if (files.rlim_cur < 2 * needed)
        files.rlim_cur = files.rlim_max < 2 * needed ? files.rlim_max : 2 * needed;
    setrlimit(RLIMIT_NOFILE, &files);
    return true;
}

// Checked at the start, so that a wrong path does not waste a long run.
static bool can_write(const char *path, tbx_error *error) {
    FILE *file = fopen(path, "a");
    return (file && fclose(file) == 0) || TBX_FAIL(error, "%s: %s", path, strerror(errno));
}

static bool prepare(tbx_load_options *options, tbx_runner *runner, tbx_error *error) {
    tbx_plan *plan = &options->plan;
    runner->plan = plan;
    runner->interrupted = &interrupted;
    plan->run_id = (uint32_t)tbx_hash(getpid(), (uint64_t)(tbx_seconds_on(CLOCK_REALTIME) * 1e6));
    if (!allow_sockets(plan, error) || !tbx_secrets_load(options->secret_file, &plan->secrets, error))
        return false;
    if (options->script_file && !tbx_load_script_read(options->script_file, &plan->script, error))
        return false;
    if (options->websocket_url && !tbx_websocket_resolve(options->websocket_url, &plan->websocket, error))
        return false;
    if (plan->metrics_url &&
        !(runner->scraper = tbx_scraper_open(plan->metrics_url, options->admin_token_file, error)))
        return false;
    if (options->html_file && !can_write(options->html_file, error)) return false;
    return (runner->pool = tbx_bot_pool_start(plan, error)) != NULL;
}

static int fail(const tbx_error *error) {
    fprintf(stderr, "tickbox-load: %s\n", error->text);
    return TBX_EXIT_FAILED;
}

static int report(const tbx_load_options *options, const tbx_verdict *verdict, const tbx_timeline *timeline) {
    tbx_error error;
    tbx_print_problems(verdict);
    (options->json ? tbx_print_json : tbx_print_table)(verdict);
    if (options->html_file && !tbx_write_report(options->html_file, verdict, timeline, &error))
        return fail(&error);
    return verdict->passed && fflush(stdout) == 0 ? TBX_EXIT_DONE : TBX_EXIT_FAILED;
}

static int run(const tbx_load_options *options, tbx_runner *runner) {
    const tbx_plan *plan = &options->plan;
    tbx_capacity capacity = {0};
    tbx_load_result outcome;
    tbx_verdict verdict;
    if (plan->find_capacity) {
        capacity = tbx_find_capacity(runner);
        verdict = tbx_verdict_of_search(plan, &capacity);
    } else {
        outcome = tbx_runner_run(runner);
        verdict = tbx_verdict_of_run(plan, &outcome);
    }
    tbx_bot_pool_stop(runner->pool);
    int status = report(options, &verdict, &runner->timeline);
    free(capacity.steps.items);
    return status;
}

int main(int argc, char **argv) {
    tbx_load_options options;
    int status;
    if (!tbx_read_load_options(argc, argv, &options, &status)) return status;
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    signal(SIGPIPE, SIG_IGN);

    tbx_error error;
    tbx_runner *runner = tbx_alloc(1, sizeof *runner);
    status = prepare(&options, runner, &error) ? run(&options, runner) : fail(&error);
    tbx_scraper_free(runner->scraper);
    tbx_texts_free(&options.plan.secrets);
    tbx_load_script_free(&options.plan.script);
    free(runner);
    return status;
}
