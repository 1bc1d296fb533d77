// The floor, with no game: once a tick, it drains its socket and sends 100 bytes to every client.
// Usage: floor_server SECONDS. Once a second it prints "ticks ALL LATE", as running totals.
#include "pace.h"

#include <arpa/inet.h>
#include <sys/socket.h>

enum { LATE_NS = 1000 * 1000 };

static struct sockaddr_in clients[MAX_PLAYERS];
static uint32_t client_count;

static void tick(int sock) {
    static const char snapshot[100];
    for (int turn = 0; turn < 4 * MAX_PLAYERS; turn++) {
        uint32_t input[4]; // the first word is the client's index
        struct sockaddr_in from;
        socklen_t size = sizeof from;
        if (recvfrom(sock, input, sizeof input, 0, (struct sockaddr *)&from, &size) < (ssize_t)sizeof input)
            break;
        if (input[0] >= MAX_PLAYERS) continue;
        clients[input[0]] = from;
        if (input[0] >= client_count) client_count = input[0] + 1;
    }
    for (const struct sockaddr_in *client = clients; client < clients + client_count; client++)
        if (client->sin_port)
            sendto(sock, snapshot, sizeof snapshot, 0, (const struct sockaddr *)client, sizeof *client);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    int ticks = TICK_HZ * atoi(argv[1]), late = 0, buffer_bytes = 4 << 20;
    int sock = bind_and_announce(SOCK_DGRAM);
    setsockopt(sock, SOL_SOCKET, SO_RCVBUF, &buffer_bytes, sizeof buffer_bytes);

    int64_t start = now_ns();
    for (int done = 0; done < ticks; done++) {
        int64_t due = start + done * SECOND / TICK_HZ;
        sleep_until(due);
        late += now_ns() - due > LATE_NS;
        tick(sock);
        if (done % TICK_HZ) continue;
        printf("ticks %d %d\n", done + 1, late);
        fflush(stdout);
    }
    return 0;
}
