// One UDP socket a client; each sends 16 bytes a tick and counts what came back.
// usage: load PORT PLAYERS WARMUP SECONDS
#include "pace.h"
#include <arpa/inet.h>
#include <sys/socket.h>

static int socks[MAX_PLAYERS];

static void step(int i, Tally *tally) {
    uint32_t input[4] = {i};
    char buf[256];
    send(socks[i], input, sizeof input, 0);
    for (ssize_t n; (n = recv(socks[i], buf, sizeof buf, 0)) > 0;) {
        tally->snapshots++;
        tally->bytes += n;
    }
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    int players = atoi(argv[2]);
    struct sockaddr_in addr = {
        .sin_family = AF_INET, .sin_port = htons(atoi(argv[1])), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    for (int i = 0; i < players; i++) {
        socks[i] = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
        if (connect(socks[i], (struct sockaddr *)&addr, sizeof addr)) die("connect");
    }
    drive(players, atoi(argv[3]), atoi(argv[4]), step);
    return 0;
}
