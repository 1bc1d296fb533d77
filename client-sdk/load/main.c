// `tickbox-load`: fills a server with players, and reports how it went for them.
#include "base/memory.h"
#include "flags/flags.h"
#include "load/swarm.h"

#include <jansson.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;

static void interrupt(int number) {
    interrupted = number;
}

static void print_progress(const tbx_tally *tally) {
    const tbx_totals *totals = &tally->totals;
    tbx_figures figures = tbx_tally_figures(tally);
    fprintf(stderr, "%4.0f s  %lld/%lld connected  delivered %.3f  %.0f B/s a player  input %.0f ms%s",
            totals->seconds, (long long)totals->connected, (long long)totals->players, figures.delivered,
            figures.bytes_per_player_s, figures.p50_ms, isatty(STDERR_FILENO) ? "\033[K\r" : "\n");
}

static void print_json(const tbx_tally *tally) {
    const tbx_totals *totals = &tally->totals;
    tbx_figures figures = tbx_tally_figures(tally);
    json_t *report =
        json_pack("{sI sI sI sI sI sf sf sf sf sf s{sf sf}}", "players", (json_int_t)totals->players,
                  "connected", (json_int_t)totals->connected, "disconnects", (json_int_t)totals->disconnects,
                  "refused", (json_int_t)totals->refused, "resumes", (json_int_t)totals->resumes, "seconds",
                  totals->seconds, "delivered", figures.delivered, "bytes_per_player_s",
                  figures.bytes_per_player_s, "corrections", figures.corrections, "late_inputs",
                  figures.late_inputs, "input_latency_ms", "p50", figures.p50_ms, "p99", figures.p99_ms);
    json_dumpf(report, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(report);
}

static void print_table(const tbx_tally *tally) {
    const tbx_totals *totals = &tally->totals;
    tbx_figures figures = tbx_tally_figures(tally);
    printf("Connected      %lld of %lld (%lld refused, %lld disconnected, %lld resumes)\n",
           (long long)totals->connected, (long long)totals->players, (long long)totals->refused,
           (long long)totals->disconnects, (long long)totals->resumes);
    printf("Delivered      %.4f of the snapshots due\n", figures.delivered);
    printf("Downstream     %.0f bytes a second a player\n", figures.bytes_per_player_s);
    printf("Corrections    %.4f of snapshots moved the predicted player\n", figures.corrections);
    printf("Input latency  %.1f ms median, %.1f ms at the 99th percentile\n", figures.p50_ms, figures.p99_ms);
}

static void print_troubles(const tbx_tally *tally, const char *address) {
    const tbx_totals *totals = &tally->totals;
    if (isatty(STDERR_FILENO)) fputs("\033[K", stderr);
    for (size_t index = 0; index < TBX_MAX_REASONS && totals->reasons[index].count; index++) {
        fprintf(stderr, "%lld of the players: ", (long long)totals->reasons[index].count);
        // The server wrote it, so it must not drive the terminal.
        for (const char *at = totals->reasons[index].text; *at; at++)
            fputc((unsigned char)*at < ' ' ? '?' : *at, stderr);
        fputc('\n', stderr);
    }
    long long waiting = totals->players - totals->connected - totals->disconnects - totals->refused;
    if (waiting > 0)
        fprintf(stderr, "%lld of the players: no answer from %s by the end of the run\n", waiting, address);
    if (tally->seconds_behind > totals->seconds / 20)
        fprintf(stderr,
                "warning: this tester missed its own pace for %.1f s, so the figures are partly its own\n",
                tally->seconds_behind);
}

// Each player has a socket.
static void allow_sockets(int64_t count) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= (rlim_t)count + 64) return;
    files.rlim_cur = files.rlim_max < (rlim_t)count + 64 ? files.rlim_max : (rlim_t)count + 64;
    setrlimit(RLIMIT_NOFILE, &files);
}

int main(int argc, char **argv) {
    bool json = false;
    tbx_swarm_options options = {
        .players = 16, .seed = 1, .seconds = 10, .interrupted = &interrupted, .progress = print_progress};
    const tbx_flag flags[] = {
        {"players", "N", "How many", .whole = &options.players, .lowest = 1, .highest = 50000},
        {"seconds", "S", "How long to run", .real = &options.seconds, .lowest = 0.1, .highest = 604800},
        {"match", "CODE", "Join this match, and not any with a free seat", .text = &options.client.match},
        {"latency", "MS", "Add this to each round trip", .real = &options.client.latency_ms,
         .highest = 10000},
        {"jitter", "MS", "Vary the round trip by up to this, either way", .real = &options.client.jitter_ms,
         .highest = 10000},
        {"loss", "PERCENT", "Lose this share in each direction, in short bursts",
         .real = &options.client.loss_percent, .highest = 100},
        {"seed", "N", "For the players' turns", .whole = &options.seed, .highest = 1e15},
        {"json", NULL, "Print the result as JSON", .on = &json},
    };
    const tbx_command command = {
        "tickbox-load",
        "HOST:PORT",
        "Fills a Tickbox server with players that send input every tick and turn about twice a second.\n"
        "Exits with 1 if any of them is not connected at the end.",
        1,
        flags,
        TBX_COUNT(flags)};
    int status;
    char **operands = tbx_parse_flags(&command, argc, argv, &status);
    if (!operands) return status;
    options.client.address = operands[0];
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    allow_sockets(options.players);

    tbx_tally *tally = tbx_alloc(1, sizeof *tally);
    tbx_swarm_run(&options, tally);
    print_troubles(tally, operands[0]);
    (json ? print_json : print_table)(tally);
    status =
        tally->totals.connected == options.players && fflush(stdout) == 0 ? TBX_EXIT_DONE : TBX_EXIT_FAILED;
    free(tally);
    return status;
}
