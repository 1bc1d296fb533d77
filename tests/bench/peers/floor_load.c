// One socket a client; each sends 16 bytes a tick and counts what came back.
// usage: load udp|tcp PORT PLAYERS WARMUP SECONDS
#include "pace.h"
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>

static int socks[MAX_PLAYERS];

static void step(int i, Tally *tally) {
    uint32_t input[4] = {i};
    char buf[256];
    send(socks[i], input, sizeof input, 0);
    for (ssize_t n; (n = recv(socks[i], buf, sizeof buf, MSG_DONTWAIT)) > 0;) tally->bytes += n;
    tally->snapshots = tally->bytes / 100;
}

int main(int argc, char **argv) {
    if (argc != 6) return 2;
    int type = strcmp(*++argv, "tcp") == 0 ? SOCK_STREAM : SOCK_DGRAM;
    int players = atoi(argv[2]);
    struct sockaddr_in addr = {
        .sin_family = AF_INET, .sin_port = htons(atoi(argv[1])), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    for (int i = 0; i < players; i++) {
        socks[i] = socket(AF_INET, type, 0);
        if (type == SOCK_STREAM) setsockopt(socks[i], IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        if (connect(socks[i], (struct sockaddr *)&addr, sizeof addr)) die("connect");
    }
    drive(players, atoi(argv[3]), atoi(argv[4]), step);
    return 0;
}
