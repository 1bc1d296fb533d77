// Clock helpers and the load loop shared by the C peers.
#ifndef PACE_H
#define PACE_H

#include <arpa/inet.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>

#define TICK_HZ 60
#define SECOND INT64_C(1000000000)
#define MAX_PLAYERS 4080
#define PHASES 16 // clients send in this many groups, spread over the tick

static inline void die(const char *what) {
    perror(what);
    exit(1);
}

static inline int64_t now_ns(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * SECOND + t.tv_nsec;
}

static inline void sleep_until(int64_t ns) {
    struct timespec t = {ns / SECOND, ns % SECOND};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &t, NULL);
}

// Returns a server's socket on a free port of loopback, and prints "port N".
static inline int bind_and_announce(int type) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int sock = socket(AF_INET, type | SOCK_NONBLOCK, 0);
    if (bind(sock, (struct sockaddr *)&address, size) ||
        getsockname(sock, (struct sockaddr *)&address, &size) ||
        (type == SOCK_STREAM && listen(sock, MAX_PLAYERS)))
        die("bind");
    printf("port %d\n", ntohs(address.sin_port));
    fflush(stdout);
    return sock;
}

typedef struct {
    long snapshots, bytes;
} Tally;

// Calls step once a tick for each client and prints "begin" after the warm-up, then "end SNAPSHOTS BYTES
// SECONDS".
static inline void drive(int players, int warmup, int seconds, void (*step)(int, Tally *)) {
    const int rate = TICK_HZ * PHASES;
    Tally tally = {0};
    int64_t start = now_ns(), begin = 0;
    for (int64_t slot = 0;; slot++) {
        sleep_until(start + slot * SECOND / rate);
        int64_t now = now_ns();
        if (!begin && now >= start + warmup * SECOND) {
            begin = now;
            tally = (Tally){0};
            puts("begin");
            fflush(stdout);
        } else if (begin && now >= begin + seconds * SECOND) {
            printf("end %ld %ld %.4f\n", tally.snapshots, tally.bytes, (double)(now - begin) / SECOND);
            return;
        }
        for (int i = slot % PHASES; i < players; i += PHASES) step(i, &tally);
    }
}

#endif
