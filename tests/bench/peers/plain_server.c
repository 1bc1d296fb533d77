// The arena on stock ENet, libuv and msgpack-c, with full snapshots. It services ENet once a tick, which
// costs less than at each datagram. Usage: plain_server PLAYERS SECONDS
#include "pace.h"
#include <enet/enet.h>
#include <msgpack.h>
#include <stdbool.h>
#include <uv.h>

enum { WIDTH = 1280, HEIGHT = 720, ROOM_SIZE = 16, WALLS = 20, COINS = 32 };
enum { PLAYER_PX = 24, COIN_PX = 12, SPEED = 200 };
enum { LEFT = 1, RIGHT = 2, UP = 4, DOWN = 8 };

typedef struct {
    float x, y, w, h;
} Box;

typedef struct {
    ENetPeer *peer;
    Box box;
    unsigned keys, score;
} Player;

typedef struct {
    Player players[ROOM_SIZE];
    Box coins[COINS];
} Room;

static Box walls[WALLS] = {
    {0, 0, WIDTH, 16}, {0, HEIGHT - 16, WIDTH, 16}, {0, 0, 16, HEIGHT}, {WIDTH - 16, 0, 16, HEIGHT}};
static Room *rooms;
static int room_count;
static int64_t start, tick, last_tick;
static ENetHost *host;
static msgpack_sbuffer buffer;

static bool overlaps(const Box *a, const Box *b) {
    return a->x < b->x + b->w && b->x < a->x + a->w && a->y < b->y + b->h && b->y < a->y + a->h;
}

static const Box *wall_at(const Box *box) {
    for (int i = 0; i < WALLS; i++)
        if (overlaps(box, &walls[i])) return &walls[i];
    return NULL;
}

static Box box_of(int x, int y, int w, int h) {
    return (Box){(float)x, (float)y, (float)w, (float)h};
}

static Box free_spot(int size) {
    Box box;
    do box = box_of(rand() % (WIDTH - size), rand() % (HEIGHT - size), size, size);
    while (wall_at(&box));
    return box;
}

static void step_player(Room *room, Player *p) {
    int dx = !!(p->keys & RIGHT) - !!(p->keys & LEFT), dy = !!(p->keys & DOWN) - !!(p->keys & UP);
    float reach = (dx && dy ? 0.70710678f : 1) * SPEED / TICK_HZ;
    const Box *wall;
    p->box.x += (float)dx * reach;
    if (dx && (wall = wall_at(&p->box))) p->box.x = dx > 0 ? wall->x - PLAYER_PX : wall->x + wall->w;
    p->box.y += (float)dy * reach;
    if (dy && (wall = wall_at(&p->box))) p->box.y = dy > 0 ? wall->y - PLAYER_PX : wall->y + wall->h;
    for (int i = 0; i < COINS; i++) {
        if (!overlaps(&p->box, &room->coins[i])) continue;
        p->score++;
        room->coins[i] = free_spot(COIN_PX);
    }
}

// [tick, [[id, x, y, score], ...], [[id, x, y], ...]]
static void encode(const Room *room, int members) {
    msgpack_packer pk;
    msgpack_sbuffer_clear(&buffer);
    msgpack_packer_init(&pk, &buffer, msgpack_sbuffer_write);
    msgpack_pack_array(&pk, 3);
    msgpack_pack_int64(&pk, tick);
    msgpack_pack_array(&pk, members);
    for (int i = 0; i < ROOM_SIZE; i++) {
        const Player *p = &room->players[i];
        if (!p->peer) continue;
        msgpack_pack_array(&pk, 4);
        msgpack_pack_int(&pk, i);
        msgpack_pack_float(&pk, p->box.x);
        msgpack_pack_float(&pk, p->box.y);
        msgpack_pack_unsigned_int(&pk, p->score);
    }
    msgpack_pack_array(&pk, COINS);
    for (int i = 0; i < COINS; i++) {
        msgpack_pack_array(&pk, 3);
        msgpack_pack_int(&pk, i);
        msgpack_pack_float(&pk, room->coins[i].x);
        msgpack_pack_float(&pk, room->coins[i].y);
    }
}

static void step_room(Room *room) {
    int members = 0;
    for (Player *p = room->players; p < room->players + ROOM_SIZE; p++) {
        if (!p->peer) continue;
        step_player(room, p);
        members++;
    }
    if (!members) return;
    encode(room, members);
    ENetPacket *packet = enet_packet_create(buffer.data, buffer.size, 0);
    for (Player *p = room->players; p < room->players + ROOM_SIZE; p++)
        if (p->peer) enet_peer_send(p->peer, 0, packet);
    if (!packet->referenceCount) enet_packet_destroy(packet);
}

// Input is [sequence, keys].
static void read_input(Player *p, const ENetPacket *packet) {
    msgpack_unpacked msg;
    msgpack_unpacked_init(&msg);
    if (msgpack_unpack_next(&msg, (const char *)packet->data, packet->dataLength, NULL) ==
            MSGPACK_UNPACK_SUCCESS &&
        msg.data.type == MSGPACK_OBJECT_ARRAY && msg.data.via.array.size == 2 &&
        msg.data.via.array.ptr[1].type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        p->keys = msg.data.via.array.ptr[1].via.u64 & 15;
    msgpack_unpacked_destroy(&msg);
}

static void service(void) {
    for (ENetEvent e; enet_host_service(host, &e, 0) > 0;) {
        int seat = e.peer->incomingPeerID;
        Player *p = &rooms[seat / ROOM_SIZE].players[seat % ROOM_SIZE];
        if (e.type == ENET_EVENT_TYPE_CONNECT) {
            *p = (Player){.peer = e.peer, .box = free_spot(PLAYER_PX)};
        } else if (e.type == ENET_EVENT_TYPE_DISCONNECT) {
            p->peer = NULL;
        } else {
            read_input(p, e.packet);
            enet_packet_destroy(e.packet);
        }
    }
}

static void on_tick(uv_timer_t *timer) {
    service();
    for (int i = 0; i < room_count; i++) step_room(&rooms[i]);
    enet_host_flush(host);
    if (++tick == last_tick) exit(0);
    int64_t wait = start + tick * SECOND / TICK_HZ - now_ns();
    uv_update_time(timer->loop);
    uv_timer_start(timer, on_tick, wait > 0 ? wait / 1000000 + 1 : 1, 0);
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    room_count = atoi(argv[1]) / ROOM_SIZE;
    last_tick = (int64_t)TICK_HZ * atoi(argv[2]);

    for (int i = 0; i < WALLS - 4; i++) {
        bool wide = (i + i / 4) % 2;
        walls[4 + i] = box_of(160 + i % 4 * 280, 70 + i / 4 * 160, wide ? 140 : 24, wide ? 24 : 100);
    }
    if (!(rooms = calloc(room_count, sizeof *rooms))) die("calloc");
    for (int r = 0; r < room_count; r++)
        for (int i = 0; i < COINS; i++) rooms[r].coins[i] = free_spot(COIN_PX);

    ENetAddress addr = {0};
    enet_initialize();
    enet_address_set_host_ip(&addr, "127.0.0.1");
    if (!(host = enet_host_create(&addr, (size_t)room_count * ROOM_SIZE, 1, 0, 0))) die("enet_host_create");
    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, 4 << 20);
    printf("port %d\n", host->address.port);
    fflush(stdout);

    uv_loop_t *loop = uv_default_loop();
    uv_timer_t timer;
    start = now_ns();
    uv_timer_init(loop, &timer);
    uv_timer_start(&timer, on_tick, 0, 0);
    return uv_run(loop, UV_RUN_DEFAULT);
}
