// The guards round ENet, against bare ENet clients on loopback. The test runs each read and tick itself.
#define _GNU_SOURCE
#include "host/udp/udp.h"
#include "secure/seal.h"
#include "support/scratch.h"
#include "support/test.h"
#include "wire/control.h"

#include "wire/inputs.h"
#include "wire/snapshot.h"
#include <enet/enet.h>
#include <errno.h>
#include <sodium.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_CLIENTS = 4, SLOTS = MAX_CLIENTS + 255, PATIENCE_MS = 30000 };

typedef struct {
    ENetHost *host;
    ENetPeer *peer;
    bool started, told_bye, disconnected;
    int snapshots, reliable_snapshots, lists;
    size_t largest_datagram;
    tbx_input_packet answer; // acknowledges the newest snapshot
} client;

static struct {
    tbx_hub *hub;
    tbx_addresses *addresses;
    tbx_udp *udp;
    tbx_server *server;
    ENetAddress address;
    client clients[MAX_CLIENTS];
    size_t count;
    int unreachable_port;
} rig;

// These take the C library's place, for ENet too, so that one peer can be made unreachable.
__attribute__((visibility("default"))) ssize_t sendmsg(int fd, const struct msghdr *message, int flags) {
    const struct sockaddr_in *to = message->msg_name;
    if (!to || ntohs(to->sin_port) != rig.unreachable_port) return syscall(SYS_sendmsg, fd, message, flags);
    errno = ENETUNREACH;
    return -1;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's are reserved
__attribute__((visibility("default"))) int sendmmsg(int fd, struct mmsghdr *messages, unsigned count,
                                                    int flags) {
    unsigned sent = 0;
    while (sent < count && sendmsg(fd, &messages[sent].msg_hdr, flags) >= 0) sent++;
    return sent ? (int)sent : -1;
}

static void fill_random(void *context, void *bytes, size_t size) {
    (void)context;
    static unsigned char seed[randombytes_SEEDBYTES];
    sodium_increment(seed, sizeof seed);
    randombytes_buf_deterministic(bytes, size, seed);
}

static int64_t clock_ms(void *context) {
    (void)context;
    return enet_time_get();
}

static int64_t clock_ns(void *context) {
    return clock_ms(context) * 1000000;
}

static void ignore_log(void *context, tbx_log_topic topic, const char *match, const char *text) {
    (void)context, (void)topic, (void)match, (void)text;
}

static int open_rig(void **state) {
    (void)state;
    tbx_game game;
    tbx_error error;
    scratch_write("game.lua", "return { world = { w = 99, h = 99 }, kinds = { player = { w = 9, h = 9 } } }");
    memset(&rig, 0, sizeof rig);
    assert_true(tbx_game_load(scratch_folder(), &game, &error));
    tbx_hub_options options = {1, .limits = TBX_DEFAULT_LIMITS,
                               .platform = {fill_random, clock_ns, clock_ms, ignore_log}};
    options.limits.clients = MAX_CLIENTS;
    rig.hub = tbx_hub_new(&game, &options);
    rig.server = tbx_server_new(rig.hub, 0);
    rig.addresses = tbx_addresses_new(rig.hub->sources, &(tbx_address_options){"127.0.0.1"}, &error);
    rig.udp = tbx_udp_open(&(tbx_udp_options){"127.0.0.1", 0, rig.hub, 0, rig.addresses}, &error);
    assert_non_null(rig.udp);
    rig.address.port = (enet_uint16)tbx_udp_port(rig.udp);
    return enet_address_set_host_ip(&rig.address, "127.0.0.1");
}

static int close_rig(void **state) {
    (void)state;
    while (rig.count > 0) enet_host_destroy(rig.clients[--rig.count].host);
    tbx_server_free(rig.server);
    tbx_udp_close(rig.udp);
    tbx_addresses_free(rig.addresses);
    tbx_hub_free(rig.hub);
    return 0;
}

static void listen_on(client *self) {
    for (ENetEvent event; enet_host_service(self->host, &event, 0) > 0;) {
        self->disconnected |= event.type == ENET_EVENT_TYPE_DISCONNECT;
        if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
        tbx_control message;
        tbx_read_control((tbx_span){event.packet->data, event.packet->dataLength}, &message);
        tbx_snapshot snapshot;
        if (tbx_read_snapshot((tbx_span){event.packet->data, event.packet->dataLength}, &snapshot)) {
            self->answer.ack = snapshot.sequence;
            self->answer.ack_bits = UINT32_MAX;
            if (snapshot.event_count)
                self->answer.next_event = snapshot.first_event + (int64_t)snapshot.event_count;
        }
        self->snapshots += event.channelID == TBX_CHANNEL_STREAM;
        self->reliable_snapshots +=
            event.channelID == TBX_CHANNEL_STREAM && event.packet->flags & ENET_PACKET_FLAG_RELIABLE;
        self->lists += message.type == TBX_MSG_MATCHES;
        self->started |= message.type == TBX_MSG_START;
        self->told_bye |= message.type == TBX_MSG_BYE;
        enet_packet_destroy(event.packet);
    }
}

#define UNTIL(condition, step) \
    for (int waited_ms = 0; (step), !(condition); usleep(1000)) assert_true(++waited_ms < PATIENCE_MS)

static void exchange(client *self) {
    listen_on(self);
    tbx_udp_receive(rig.udp, rig.server);
    tbx_udp_flush(rig.udp);
}

static void tick_and_exchange(client *self) {
    exchange(self);
    tbx_server_tick(rig.server);
}

static client *dial(size_t peers, size_t channels, enet_uint32 mtu) {
    client *self = &rig.clients[rig.count++];
    self->host = enet_host_create(&(ENetAddress){rig.address.host, 0}, peers, channels, 0, 0);
    self->host->peers[0].mtu = mtu;
    while (peers-- > 0) self->peer = enet_host_connect(self->host, &rig.address, channels, 0);
    enet_host_flush(self->host);
    return self;
}

static client *linked_client(enet_uint32 mtu) {
    client *self = dial(1, TBX_CHANNEL_COUNT, mtu);
    UNTIL(self->peer->state == ENET_PEER_STATE_CONNECTED, exchange(self));
    return self;
}

static void say(client *self, const void *bytes, size_t size) {
    enet_peer_send(self->peer, TBX_CHANNEL_CONTROL,
                   enet_packet_create(bytes, size, ENET_PACKET_FLAG_RELIABLE));
    enet_host_flush(self->host);
}

static void keep_alive(client *self) {
    uint8_t buffer[TBX_MAX_PACKET];
    tbx_writer writer = TBX_WRITER(buffer);
    self->answer.epoch = 1;
    tbx_write_inputs(&writer, &self->answer);
    enet_peer_send(self->peer, TBX_CHANNEL_STREAM, enet_packet_create(buffer, writer.size, 0));
    enet_host_flush(self->host);
}

static client *playing_client(enet_uint32 mtu) {
    static const char join[] = "\x82\xa4type\xa4join\xa7version\x01";
    client *self = linked_client(mtu);
    say(self, join, sizeof join - 1);
    UNTIL(self->started, exchange(self));
    keep_alive(self);
    UNTIL(self->snapshots > 0, tick_and_exchange(self));
    return self;
}

// Runs `ticks` ticks with one flush, and returns once their first snapshot has come.
static void tick_unflushed(client *self, int ticks) {
    tbx_udp_flush(rig.udp);
    listen_on(self);
    self->snapshots = 0;
    while (ticks-- > 0) tbx_server_tick(rig.server);
    tbx_udp_flush(rig.udp);
    UNTIL(self->snapshots > 0, listen_on(self));
}

// ENet's clock is the whole process's.
static void let_seconds_pass(int seconds) {
    while (seconds-- > 0) {
        enet_time_set(enet_time_get() + 1000);
        tbx_udp_receive(rig.udp, rig.server);
    }
}

static int64_t refused(tbx_refusal refusal) {
    return tbx_metric_read(&rig.hub->metrics->refusals[refusal]);
}

// ENet stops at an empty datagram, at an oversized one, and after 256.
TEST(one_read_gets_past_empty_oversized_and_many_datagrams) {
    static const uint8_t ping_for_nobody[5000] = {0, 0, ENET_PROTOCOL_COMMAND_PING, 0xff};
    ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    const size_t sizes[] = {0, sizeof ping_for_nobody, 0};
    for (size_t index = 0; index < 3 + 300; index++)
        enet_socket_send(
            socket, &rig.address,
            &(ENetBuffer){.data = (void *)ping_for_nobody, .dataLength = index < 3 ? sizes[index] : 6}, 1);
    enet_socket_destroy(socket);
    assert_int_equal(tbx_udp_receive(rig.udp, rig.server), 300);
    assert_int_equal(refused(TBX_REFUSED_JUNK), 303);
}

TEST(snapshots_do_not_wait_behind_a_lost_control_message) {
    static const char list[] = "\x81\xa4type\xa4list";
    client *self = playing_client(ENET_HOST_DEFAULT_MTU);
    say(self, list, sizeof list - 1);
    tbx_udp_receive(rig.udp, rig.server);
    tbx_udp_flush(rig.udp);
    char lost[ENET_HOST_DEFAULT_MTU];
    int count = 0;
    while (recv(self->host->socket, lost, sizeof lost, 0) > 0) count++;
    assert_true(count > 0);
    tick_unflushed(self, 1); // a flush resends nothing
}

TEST(the_throttle_never_slows_down) {
    assert_int_equal(playing_client(ENET_HOST_DEFAULT_MTU)->peer->packetThrottleDeceleration, 0);
}

// Their answers wait in ENet, and leave together.
static void ask_for_lists(client *self, int count) {
    static const char list[] = "\x81\xa4type\xa4list";
    while (count-- > 0) say(self, list, sizeof list - 1);
}

static int measure_datagram(ENetHost *host, ENetEvent *event) {
    (void)event;
    client *self = &rig.clients[rig.count - 1];
    if (host->receivedDataLength > self->largest_datagram) self->largest_datagram = host->receivedDataLength;
    return 0;
}

TEST(the_client_does_not_choose_the_mtu) {
    const enet_uint32 wishes[] = {ENET_PROTOCOL_MINIMUM_MTU, ENET_PROTOCOL_MAXIMUM_MTU};
    for (size_t index = 0; index < TBX_COUNT(wishes); index++) {
        client *self = playing_client(wishes[index]);
        self->host->intercept = measure_datagram;
        ask_for_lists(self, 100);
        UNTIL(self->lists == 100, exchange(self));
        assert_in_range(self->largest_datagram, ENET_PROTOCOL_MINIMUM_MTU + 1, ENET_HOST_DEFAULT_MTU);
    }
}

TEST(snapshots_wait_for_nobody_and_outlast_enets_sequence_numbers) {
    enum { AT_ONCE = 100, TICKS = 66000 };
    client *self = playing_client(ENET_HOST_DEFAULT_MTU);
    for (int ticks = 0; ticks < TICKS; ticks += AT_ONCE) {
        keep_alive(self);
        exchange(self);
        tick_unflushed(self, AT_ONCE);
        UNTIL(self->snapshots == AT_ONCE, exchange(self));
        exchange(self);
    }
    assert_int_equal(self->reliable_snapshots, 1);
}

TEST(a_peer_that_cannot_be_sent_to_holds_up_nobody) {
    client *first = playing_client(ENET_HOST_DEFAULT_MTU);
    client *second = playing_client(ENET_HOST_DEFAULT_MTU);
    tick_unflushed(second, 1);
    rig.unreachable_port = first->host->address.port;
    tick_unflushed(second, 1);
    assert_int_equal(second->snapshots, 1);
    ask_for_lists(first, 1);
    ask_for_lists(second, 1);
    UNTIL(second->lists == 1, exchange(second));
}

TEST(a_client_with_one_channel_is_turned_away) {
    client *self = dial(1, 1, ENET_HOST_DEFAULT_MTU);
    UNTIL(self->disconnected, exchange(self));
    assert_false(self->started);
}

TEST(handshakes_that_nobody_finishes_take_no_slot_and_are_forgotten) {
    dial(SLOTS, TBX_CHANNEL_COUNT, ENET_HOST_DEFAULT_MTU);
    let_seconds_pass(1);
    assert_false(tbx_udp_is_busy(rig.udp));
    let_seconds_pass((int)TBX_DEFAULT_LIMITS.half_open_timeout_s + 1);
    assert_int_equal(refused(TBX_REFUSED_HALF_OPEN_TIMEOUT), SLOTS);
}

TEST(peers_that_never_join_give_way_and_players_do_not) {
    client *player = playing_client(ENET_HOST_DEFAULT_MTU);
    client *idlers = dial(SLOTS - 1, TBX_CHANNEL_COUNT, ENET_HOST_DEFAULT_MTU);
    UNTIL(idlers->host->connectedPeers == SLOTS - 1, exchange(idlers));
    assert_int_equal(refused(TBX_REFUSED_CROWDED_OUT), 0);
    playing_client(ENET_HOST_DEFAULT_MTU);
    assert_true(refused(TBX_REFUSED_CROWDED_OUT) > 0);
    tick_unflushed(player, 1);
}

TEST(peers_that_are_leaving_give_way_first) {
    client *undecided = linked_client(ENET_HOST_DEFAULT_MTU);
    client *turned_away = dial(SLOTS - 1, 1, ENET_HOST_DEFAULT_MTU);
    tbx_udp_receive(rig.udp, rig.server);
    listen_on(turned_away);
    assert_int_equal(turned_away->host->connectedPeers, SLOTS - 1);
    playing_client(ENET_HOST_DEFAULT_MTU);
    assert_int_equal(refused(TBX_REFUSED_CROWDED_OUT), 0);
    say(undecided, "?", 1);
    UNTIL(undecided->told_bye, exchange(undecided));
}

TEST(a_goodbye_that_nobody_hears_gives_its_slot_back) {
    client *self = playing_client(ENET_HOST_DEFAULT_MTU);
    say(self, "?", 1);
    let_seconds_pass(6);
    assert_false(tbx_udp_is_busy(rig.udp));
}

// Whether ENet at the server takes the first message of a connection, whole or in part, and acknowledges it.
static bool is_taken(client *self, size_t size, enet_uint32 claimed_fragments) {
    static const uint8_t zeros[2 * TBX_MAX_CONTROL];
    enet_peer_send(self->peer, TBX_CHANNEL_CONTROL,
                   enet_packet_create(zeros, size, ENET_PACKET_FLAG_RELIABLE));
#if ENET_VERSION >= ENET_VERSION_CREATE(1, 3, 18)
    ENetList *queue = &self->peer->outgoingSendReliableCommands;
#else
    ENetList *queue = &self->peer->outgoingCommands;
#endif
    for (ENetListIterator at = enet_list_begin(queue); claimed_fragments && at != enet_list_end(queue);
         at = at->next)
        ((ENetOutgoingCommand *)at)->command.sendFragment.fragmentCount =
            ENET_HOST_TO_NET_32(claimed_fragments);
    for (int round = 0; round < 4; round++) exchange(self);
    return self->disconnected || self->told_bye || self->peer->reliableDataInTransit < size;
}

TEST(enet_holds_no_memory_for_a_message_past_the_limits) {
    assert_true(is_taken(playing_client(ENET_HOST_DEFAULT_MTU), TBX_MAX_CONTROL + TBX_SEAL_OVERHEAD, 0));
    assert_false(is_taken(playing_client(ENET_HOST_DEFAULT_MTU), 2000, 1 << 20));
    assert_false(is_taken(playing_client(ENET_HOST_DEFAULT_MTU), TBX_MAX_CONTROL + TBX_SEAL_OVERHEAD + 1, 0));
    assert_false(is_taken(playing_client(ENET_HOST_DEFAULT_MTU), 0, 0));
}

#define RIGGED(test) cmocka_unit_test_setup_teardown(test, open_rig, close_rig)

int main(void) {
    const struct CMUnitTest tests[] = {
        RIGGED(one_read_gets_past_empty_oversized_and_many_datagrams),
        RIGGED(the_throttle_never_slows_down),
        RIGGED(the_client_does_not_choose_the_mtu),
        RIGGED(snapshots_wait_for_nobody_and_outlast_enets_sequence_numbers),
        RIGGED(a_peer_that_cannot_be_sent_to_holds_up_nobody),
        RIGGED(a_client_with_one_channel_is_turned_away),
        RIGGED(handshakes_that_nobody_finishes_take_no_slot_and_are_forgotten),
        RIGGED(peers_that_never_join_give_way_and_players_do_not),
        RIGGED(peers_that_are_leaving_give_way_first),
        RIGGED(snapshots_do_not_wait_behind_a_lost_control_message),
        RIGGED(a_goodbye_that_nobody_hears_gives_its_slot_back),
        RIGGED(enet_holds_no_memory_for_a_message_past_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
