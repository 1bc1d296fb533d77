// The floor over TCP: once a tick, it reads each client's socket and sends it 100 bytes.
// Usage: tcp_floor_server SECONDS.
#define _GNU_SOURCE
#include "pace.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

static int clients[MAX_PLAYERS], client_count;

static void tick(int listener) {
    static const char snapshot[100];
    char inputs[256];
    for (int sock;
         client_count < MAX_PLAYERS && (sock = accept4(listener, NULL, NULL, SOCK_NONBLOCK)) >= 0;) {
        setsockopt(sock, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        clients[client_count++] = sock;
    }
    for (int index = 0; index < client_count; index++) recv(clients[index], inputs, sizeof inputs, 0);
    for (int index = 0; index < client_count; index++)
        send(clients[index], snapshot, sizeof snapshot, MSG_NOSIGNAL);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    int listener = bind_and_announce(SOCK_STREAM);
    int64_t start = now_ns();
    for (int done = 0, ticks = TICK_HZ * atoi(argv[1]); done < ticks; done++) {
        sleep_until(start + done * SECOND / TICK_HZ);
        tick(listener);
    }
    return 0;
}
