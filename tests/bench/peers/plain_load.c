// One ENet host a client; each sends its held keys every tick and counts snapshots.
// usage: load PORT PLAYERS WARMUP SECONDS
#include "pace.h"
#include <enet/enet.h>
#include <msgpack.h>

static const unsigned DIRECTIONS[8] = {1, 2, 4, 8, 5, 6, 9, 10};

static struct Client {
    ENetHost *host;
    ENetPeer *peer;
    unsigned keys, sequence;
} clients[MAX_PLAYERS];
static msgpack_sbuffer buffer;

static void send_input(struct Client *c) {
    msgpack_packer pk;
    if (!c->keys || rand() % 30 == 0) c->keys = DIRECTIONS[rand() % 8];
    msgpack_sbuffer_clear(&buffer);
    msgpack_packer_init(&pk, &buffer, msgpack_sbuffer_write);
    msgpack_pack_array(&pk, 2);
    msgpack_pack_unsigned_int(&pk, c->sequence++);
    msgpack_pack_unsigned_int(&pk, c->keys);
    ENetPacket *packet = enet_packet_create(buffer.data, buffer.size, 0);
    if (enet_peer_send(c->peer, 0, packet)) enet_packet_destroy(packet);
}

static void step(int i, Tally *tally) {
    struct Client *c = &clients[i];
    if (c->peer->state == ENET_PEER_STATE_CONNECTED) send_input(c);
    ENetEvent e;
    for (int more = enet_host_service(c->host, &e, 0); more > 0; more = enet_host_check_events(c->host, &e)) {
        // Never throttle inputs: the server must get the whole load.
        c->peer->packetThrottleDeceleration = 0;
        if (e.type != ENET_EVENT_TYPE_RECEIVE) continue;
        tally->snapshots++;
        tally->bytes += e.packet->dataLength;
        enet_packet_destroy(e.packet);
    }
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    int players = atoi(argv[2]);
    ENetAddress local = {0}, server;
    enet_initialize();
    enet_address_set_host_ip(&local, "127.0.0.1");
    server = local;
    server.port = (uint16_t)atoi(argv[1]);
    for (int i = 0; i < players; i++) {
        struct Client *c = &clients[i];
        if (!(c->host = enet_host_create(&local, 1, 1, 0, 0))) die("enet_host_create");
        if (!(c->peer = enet_host_connect(c->host, &server, 1, 0))) die("enet_host_connect");
    }
    drive(players, atoi(argv[3]), atoi(argv[4]), step);
    return 0;
}
