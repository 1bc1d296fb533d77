// A hub and two workers on fake links and a fake clock, for the fuzz targets.
#include "rig.h"

#include "secure/handshake.h"
#include "session/room.h"

#include <sodium.h>

enum {
    FIRST_PORT = 7777,
    WITNESS = RIG_WIRES - 1,
    MAX_TICKS = 48,
    FIRST_TICK = 65530,
    PAST_ANY_TICKET_MS = 20000
};

// Signs {"sub": "u1", "team": "blue", "exp": 9999}.
static const char SECRET[] = "a secret that is for fuzzing alone";
const char RIG_TOKEN[] =
    "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJzdWIiOiJ1MSIsInRlYW0iOiJibHVlIiwiZXhwIjo5OTk5fQ."
    "DVx2onjtTgm4o0upbPO9Wv5pZmyRmImD8xRJB8C9Guo";

// ---- The platform

static void fill_random(void *context, void *bytes, size_t size) {
    uint64_t *draws = &((rig *)context)->draws[size % TBX_COUNT(((rig *)context)->draws)];
    fuzz_fill(&(tbx_random){(*draws)++ << 16 | size}, bytes, size);
}

static int64_t clock_ms(void *context) {
    const rig *self = context;
    return self->ticks * 1000 / self->hub->tick_rate + self->skipped_ms;
}

static int64_t clock_ns(void *context) {
    return clock_ms(context) * 1000000;
}

// The game's rules accept any input, so a logged error means that a client made a match fail.
static void check_log(void *context __attribute__((unused)), tbx_log_topic topic,
                      const char *match __attribute__((unused)), const char *text) {
    if (topic == TBX_LOG_ERROR) fuzz_fail(text, __FILE__, __LINE__);
}

// ---- Wires

static void arrive(rig_wire *wire, int type, tbx_channel channel, tbx_span bytes) {
    fuzz_add_step(&wire->down,
                  (fuzz_step){CLIENT_ARRIVAL, (uint8_t)(type * TBX_CHANNEL_COUNT + channel), bytes});
}

static void send_down(tbx_link *link, tbx_channel channel, tbx_span message) {
    static uint8_t opened[TBX_MAX_CONTROL];
    rig_wire *wire = (rig_wire *)link;
    REQUIRE(wire->server);
    if (wire->is_sealed) {
        tbx_unsealed unsealed;
        REQUIRE(tbx_unseal(&wire->seals, message, opened, sizeof opened, &unsealed) == TBX_UNSEALED);
        REQUIRE(unsealed.channel == channel);
        message = unsealed.bytes;
    }
    bool is_sealed_for_another = !wire->is_sealed && (message.data[0] == 0xc4 || message.data[0] == 0xc5);
    if (is_sealed_for_another) return; // the input did its own handshake
    if (channel == TBX_CHANNEL_STREAM)
        REQUIRE(message.size <= TBX_MAX_PACKET && tbx_read_snapshot(message, &(tbx_snapshot){0}));
    else
        REQUIRE(message.size <= TBX_MAX_CONTROL && tbx_read_control(message, &(tbx_control){0}));
    if (wire->is_stalled) wire->backlog += message.size << 10; // so that a short session meets the limits
    arrive(wire, TBX_ARRIVAL_MESSAGE, channel, message);
}

static size_t backlog_of(tbx_link *link) {
    return ((rig_wire *)link)->backlog;
}

static void close_link(tbx_link *link) {
    rig_wire *wire = (rig_wire *)link;
    REQUIRE(wire->server);
    wire->server = NULL;
    arrive(wire, TBX_ARRIVAL_UNLINKED, 0, (tbx_span){0});
}

static void move_link(tbx_link *link, size_t worker, tbx_span ticket) {
    rig_wire *wire = (rig_wire *)link;
    REQUIRE(worker < RIG_WORKERS && ticket.size == TBX_TICKET_SIZE);
    wire->server = NULL;
    wire->moves_to = worker;
    tbx_bytes_assign(&wire->ticket, ticket.data, ticket.size);
}

static void hang_up(rig_wire *wire, bool deliberate) {
    if (wire->server) tbx_server_remove_connection(wire->server, wire->connection, deliberate);
    wire->server = NULL;
    wire->down.count = 0;
}

static void accept_wire(rig *self, rig_wire *wire, size_t worker) {
    wire->server = self->servers[worker];
    wire->connection = tbx_server_accept(wire->server, &wire->link);
}

static void connect_wire(rig *self, rig_wire *wire, uint8_t how) {
    hang_up(wire, false);
    *wire = (rig_wire){{send_down, backlog_of, close_link, how & RIG_WEBSOCKET ? move_link : NULL,
                        .source = how & RIG_LIMITED ? 1 : TBX_SOURCE_EXEMPT},
                       .down = wire->down,
                       .ticket = wire->ticket};
    arrive(wire, TBX_ARRIVAL_LINKED, 0, (tbx_span){0});
    accept_wire(self, wire, how & RIG_SECOND_WORKER ? 1 : 0);
}

static void send_up(rig *self, rig_wire *wire, tbx_span message) {
    if (wire->server) tbx_server_receive(wire->server, wire->connection, message);
    if (wire->ticket.count == 0) return;
    uint8_t buffer[TBX_MAX_PACKET];
    tbx_writer join = TBX_WRITER(buffer);
    tbx_write_control(&join, &(tbx_control){TBX_MSG_JOIN, .version = TBX_PROTOCOL_VERSION,
                                            .ticket = fuzz_span(&wire->ticket)});
    wire->ticket.count = 0;
    accept_wire(self, wire, wire->moves_to);
    if (wire->server) tbx_server_receive(wire->server, wire->connection, tbx_written(&join));
    REQUIRE(wire->ticket.count == 0); // a ticket is for the worker that has the match
}

static void send_sealed(rig *self, rig_wire *wire, tbx_span message) {
    static uint8_t sealed[TBX_MAX_CONTROL + TBX_SEAL_OVERHEAD];
    tbx_channel channel = tbx_read_inputs(message, &(tbx_input_packet){0}) ? TBX_CHANNEL_STREAM : 0;
    if (message.size <= TBX_MAX_CONTROL)
        send_up(self, wire, tbx_seal(&wire->seals, channel, message, sealed));
}

static void shake_hands(rig *self, rig_wire *wire) {
    if (!wire->server || wire->is_sealed) return;
    tbx_handshake handshake;
    tbx_control answer;
    size_t start = wire->down.count;
    send_up(self, wire, tbx_handshake_begin(&handshake, (uint8_t[TBX_KEY_SIZE]){1}, TBX_CHACHA20_POLY1305));
    tbx_span rest = {wire->down.items + start, wire->down.count - start};
    fuzz_step heard;
    if (!fuzz_next_step(&rest, &heard) || !tbx_read_control(heard.bytes, &answer)) return;
    wire->is_sealed = answer.type == TBX_MSG_HELLO;
    if (wire->is_sealed) REQUIRE(tbx_handshake_finish(&handshake, &answer, &wire->seals));
}

// ---- Steps

static void tick(rig *self) {
    self->ticks++;
    for (size_t worker = 0; worker < RIG_WORKERS; worker++) tbx_server_tick(self->servers[worker]);
    rig_update(&self->honest_player);
    if (tbx_client_status(self->honest_player.client) == TBX_CLOSED && !self->hub->draining)
        fuzz_fail(tbx_client_reason(self->honest_player.client), __FILE__, __LINE__);
    REQUIRE(tbx_client_stats(self->honest_player.client)->resumes == 0);
}

static void require_tokens(rig *self) {
    tbx_texts secrets = {0};
    TBX_PUSH(&secrets, tbx_clone_text(SECRET));
    tbx_hub_set_secrets(self->hub, &secrets);
}

static void drain(rig *self) {
    if (atomic_exchange(&self->hub->draining, true)) return;
    for (size_t worker = 0; worker < RIG_WORKERS; worker++) tbx_server_drain(self->servers[worker], 2);
}

static void expire(rig *self) {
    self->skipped_ms += PAST_ANY_TICKET_MS;
    tbx_directory_expire(self->hub);
}

static void take_on(rig *self, rig_wire *wire, fuzz_step step) {
    switch ((rig_action)(step.action % RIG_ACTION_COUNT)) {
    case RIG_CONNECT: connect_wire(self, wire, step.subject); break;
    case RIG_SEND: (wire->is_sealed ? send_sealed : send_up)(self, wire, step.bytes); break;
    case RIG_INJECT: send_up(self, wire, step.bytes); break;
    case RIG_SEAL: shake_hands(self, wire); break;
    case RIG_STALL: wire->is_stalled = true; break;
    case RIG_HANG_UP: hang_up(wire, step.subject & RIG_ON_PURPOSE); break;
    case RIG_REQUIRE_TOKENS: require_tokens(self); break;
    case RIG_EXPIRE: expire(self); break;
    case RIG_DRAIN: drain(self); break;
    default:
        for (int count = step.subject % 16; count >= 0 && self->ticks < MAX_TICKS; count--) tick(self);
    }
}

void rig_take(rig *self, fuzz_step step) {
    fuzz_add_step(&self->recorded_steps, step);
    take_on(self, &self->wires[step.subject % RIG_WIRES % WITNESS], step);
}

// ---- Real clients

static void act(tbx_transport *transport, rig_action action, int how, tbx_span bytes) {
    rig_player *player = (rig_player *)transport;
    fuzz_step step = {(uint8_t)action, (uint8_t)(player->wire | how), bytes};
    if (player->wire == WITNESS)
        take_on(player->rig, &player->rig->wires[WITNESS], step);
    else
        rig_take(player->rig, step);
}

static double player_clock(tbx_transport *transport) {
    const rig *self = ((rig_player *)transport)->rig;
    return (double)self->ticks / self->hub->tick_rate;
}

static void player_open(tbx_transport *transport) {
    ((rig_player *)transport)->unread.size = 0;
    act(transport, RIG_CONNECT, transport->port > FIRST_PORT ? RIG_SECOND_WORKER : 0, (tbx_span){0});
}

static void player_close(tbx_transport *transport, bool tell_server) {
    act(transport, RIG_HANG_UP, tell_server ? RIG_ON_PURPOSE : 0, (tbx_span){0});
}

static void player_send(tbx_transport *transport, tbx_channel channel __attribute__((unused)),
                        tbx_span bytes) {
    act(transport, RIG_SEND, 0, bytes);
}

static bool player_receive(tbx_transport *transport, tbx_arrival *arrival) {
    rig_player *player = (rig_player *)transport;
    tbx_bytes *down = &player->rig->wires[player->wire].down;
    if (player->unread.size == 0) {
        tbx_bytes_assign(&player->arrivals, down->items, down->count);
        player->unread = fuzz_span(&player->arrivals);
        down->count = 0;
    }
    fuzz_step step;
    if (!fuzz_next_step(&player->unread, &step)) return false;
    fuzz_add_step(&player->heard, step);
    *arrival = (tbx_arrival){step.subject / TBX_CHANNEL_COUNT, step.subject % TBX_CHANNEL_COUNT, step.bytes};
    return true;
}

static void do_nothing(tbx_transport *transport __attribute__((unused))) {
}

void rig_plug(rig *self, rig_player *player, uint8_t wire, const tbx_client_options *options) {
    *player = (rig_player){
        {player_clock, player_open, player_close, player_send, player_receive, do_nothing, do_nothing},
        self,
        .wire = wire};
    fuzz_add_step(&player->heard, (fuzz_step){CLIENT_START, options->list});
    player->client = tbx_client_over(&player->transport, options);
}

void rig_update(rig_player *player) {
    uint8_t root = 1;
    while (root * root * player->rig->hub->tick_rate < 1000) root++;
    tbx_client_update(player->client);
    fuzz_add_step(&player->heard, (fuzz_step){CLIENT_UPDATE, root});
}

void rig_unplug(rig_player *player) {
    tbx_client_free(player->client);
    free(player->arrivals.items);
    free(player->heard.items);
}

// ---- Opening and closing

// Low, so that a short session meets them.
static tbx_limits low_limits(void) {
    tbx_limits limits = TBX_DEFAULT_LIMITS;
    limits.clients = 6;
    limits.matches = 3;
    limits.message_rate = 6;
    limits.input_rate = 20;
    limits.join_timeout_s = limits.silence_timeout_s = 1;
    limits.address_connections = limits.address_guesses = 2;
    limits.address_joins = 3;
    return limits;
}

rig *rig_open(const tbx_game *game, struct tbx_recorder *recorder) {
    static tbx_key_pair key;
    if (sodium_is_zero(key.public_key, TBX_KEY_SIZE)) key = tbx_key_pair_from((uint8_t[TBX_KEY_SIZE]){2});
    rig *self = tbx_alloc(1, sizeof *self);
    tbx_game external = *game;
    tbx_platform platform = {fill_random, clock_ns, clock_ms, check_log, .context = self};
    self->hub =
        tbx_hub_new(&external, &(tbx_hub_options){RIG_WORKERS, .bots = 1, .first_tick = FIRST_TICK,
                                                  .key = key, .limits = low_limits(), .platform = platform});
    self->hub->recorder = recorder;
    self->version = tbx_hub_game_version(self->hub);
    for (size_t worker = 0; worker < RIG_WORKERS; worker++) {
        self->servers[worker] = tbx_server_new(self->hub, worker);
        self->hub->public_ports[worker] = FIRST_PORT + (int)worker;
    }
    rig_plug(self, &self->honest_player, WITNESS, &(tbx_client_options){.name = "witness"});
    rig_update(&self->honest_player);
    return self;
}

// Checks that no seat has leaked. Otherwise a client could lock others out of an empty seat.
static void check_seats(rig *self) {
    expire(self);
    tbx_match_entries all = tbx_directory_list(self->hub);
    TBX_EACH (tbx_match_entry, entry, &all) {
        const tbx_room *room = tbx_find_room(self->servers[entry->worker], entry->code);
        REQUIRE(room && entry->taken[TBX_TO_PLAY] == (int64_t)room->people &&
                entry->taken[TBX_TO_WATCH] == (int64_t)room->spectators);
    }
    free(all.items);
}

void rig_close(rig *self) {
    check_seats(self);
    rig_unplug(&self->honest_player);
    for (size_t worker = 0; worker < RIG_WORKERS; worker++) tbx_server_free(self->servers[worker]);
    for (rig_wire *wire = self->wires; wire < self->wires + RIG_WIRES; wire++) {
        REQUIRE(!wire->server);
        free(wire->down.items);
        free(wire->ticket.items);
    }
    tbx_hub_free(self->hub);
    self->version->game = (tbx_game){0}; // the game is borrowed, because loading it is slow
    tbx_game_version_release(self->version);
    free(self->recorded_steps.items);
    free(self);
}
