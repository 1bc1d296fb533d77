#include "host/banner.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Not through stdio, whose lock the process would wait for as it exits.
static void *write_out(void *text) {
    ssize_t written = write(STDOUT_FILENO, text, strlen(text));
    (void)written;
    free(text);
    return NULL;
}

void tbx_print_banner(const tbx_host_options *options, tbx_hub *hub, const int *ports, int http_port) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) abort();
    tbx_game_version *version = tbx_hub_game_version(hub);
    fprintf(out, "Hosting %s on %s:%d (UDP), at %d ticks a second. Ctrl-C stops it.\n", version->game.name,
            options->host, ports[0], hub->tick_rate);
    if (options->threads > 1) {
        fprintf(out, "Clients must also reach the other threads' UDP ports:");
        for (int64_t index = 1; index < options->threads; index++) fprintf(out, " %d", ports[index]);
        fputc('\n', out);
    }
    fprintf(out, "%s\n",
            tbx_hub_needs_tokens(hub)
                ? "Only those with a join token get in."
                : "It is open to anyone who can reach it. With a secret, it admits only join tokens.");
    // A browser will not open 0.0.0.0.
    bool is_any = strcmp(options->http_host, "0.0.0.0") == 0 || strcmp(options->http_host, "::") == 0;
    char address[300];
    snprintf(address, sizeof address, !is_any && strchr(options->http_host, ':') ? "[%s]" : "%s",
             is_any ? "127.0.0.1" : options->http_host);
    fprintf(out, "Play in a browser: http://%s:%d/\n", address, http_port);
    fprintf(out, "See how it runs: http://%s:%d/status\n", address, http_port);
    fprintf(out, "To fill it with players: tickbox-load %s:%d --players 8%s%s\n", options->host, ports[0],
            options->secret_file ? " --secret-file " : "", options->secret_file ? options->secret_file : "");
    char key[TBX_KEY_TEXT_SIZE];
    fprintf(out, "Its public key%s: %s\n", options->key_file ? "" : ", until it stops",
            tbx_key_to_text(options->key.public_key, key));
    tbx_game_version_release(version);
    fclose(out);
    pthread_t thread;
    if (pthread_create(&thread, NULL, write_out, text) || pthread_detach(thread)) abort();
}
