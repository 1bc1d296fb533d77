// Fuzzes the handshake and sealed packets. The input acts as a man in the middle between the SDK's sealed
// transport and a server: it delivers, alters, replays, reflects and invents packets. A packet must open
// exactly when the other end sealed it on this connection, it is new, and it is in order or within the
// window.
#include "native/sealed.h"
#include "secure/handshake.h"
#include "steps.h"

#include <sodium.h>

enum { CLIENT, SERVER, END_COUNT };
enum { BIN_32 = 0xc6, MAX_LINKS = 3, WINDOW = 64, FARTHEST_AHEAD = (1 << 15) - WINDOW };

typedef enum {
    LINK,    // a new connection; to an impostor if the subject is odd
    SEAL,    // the subject's low bits are the sender and the channel
    DELIVER, // the packet that is `subject` before the newest, with the step's bytes XORed into it
    REFLECT, // the same, back to its sender
    INVENT,  // to the end in the subject's low bit
    LOSE,    // the server's next snapshots: the subject, squared
    ACTION_COUNT
} action;

typedef struct {
    tbx_bytes bytes, message;
    int sender, link;
    tbx_channel channel;
    uint64_t number;
    bool is_hello, was_opened;
} captured_packet;

typedef struct {
    tbx_transport inner; // first, so that a tbx_transport pointer casts to this
    tbx_transport *client;
    tbx_arrival arrival;
    bool has_arrival;
    TBX_ARRAY(captured_packet) packets;
    tbx_random random;
    int links;
    struct connection {
        bool to_impostor, heard_true_hello, is_sealed[END_COUNT];
        tbx_seals server;
        uint64_t sent[END_COUNT][TBX_CHANNEL_COUNT], opened[END_COUNT][TBX_CHANNEL_COUNT]; // by sender
    } now;
} path;

static tbx_key_pair identity, impostor;

static void capture(path *self, int sender, tbx_channel channel, tbx_span bytes) {
    captured_packet sent = {.sender = sender, .link = self->links, .channel = channel, .is_hello = true};
    tbx_bytes_assign(&sent.bytes, bytes.data, bytes.size);
    TBX_PUSH(&self->packets, sent);
}

static void inner_send(tbx_transport *inner, tbx_channel channel, tbx_span bytes) {
    capture((path *)inner, CLIENT, channel, bytes);
}

static bool inner_receive(tbx_transport *inner, tbx_arrival *arrival) {
    path *self = (path *)inner;
    bool had = self->has_arrival;
    *arrival = self->arrival;
    self->has_arrival = false;
    return had;
}

static void do_nothing(tbx_transport *inner __attribute__((unused))) {
}

static void inner_close(tbx_transport *inner, bool tell_server __attribute__((unused))) {
    const struct connection *now = &((path *)inner)->now;
    if (now->is_sealed[CLIENT]) REQUIRE(inner->farewell == now->server.farewell);
}

static void fill_random(void *context, void *bytes, size_t size) {
    fuzz_fill(&((path *)context)->random, bytes, size);
}

static bool tell_client(path *self, tbx_arrival given, tbx_arrival *result) {
    self->arrival = given;
    self->has_arrival = true;
    return self->client->receive(self->client, result);
}

static void link_anew(path *self, bool to_impostor) {
    if (self->links == MAX_LINKS) return;
    self->client->close(self->client, true);
    self->links++;
    self->now = (struct connection){to_impostor};
    self->client->open(self->client);
    REQUIRE(!tell_client(self, (tbx_arrival){TBX_ARRIVAL_LINKED}, &(tbx_arrival){0}));
}

static void seal(path *self, int sender, tbx_channel channel, tbx_span message) {
    uint8_t buffer[TBX_MAX_PACKET + TBX_SEAL_OVERHEAD];
    size_t before = self->packets.count;
    if (message.size > TBX_MAX_PACKET) return;
    if (sender == CLIENT)
        self->client->send(self->client, channel, message);
    else if (self->now.is_sealed[SERVER])
        capture(self, SERVER, channel, tbx_seal(&self->now.server, channel, message, buffer));
    REQUIRE(self->packets.count == before + self->now.is_sealed[sender]); // nothing leaves in clear
    if (self->packets.count == before) return;
    captured_packet *sent = &self->packets.items[before];
    sent->is_hello = false;
    sent->number = self->now.sent[sender][channel]++;
    tbx_bytes_assign(&sent->message, message.data, message.size);
}

// msgpack can encode one length in two ways, and both are the same packet.
static bool is_same_packet(tbx_span a, tbx_span b) {
    tbx_reader readers[] = {tbx_reader_of(a), tbx_reader_of(b)};
    bool same_body = fuzz_same(tbx_read_binary(&readers[0]), tbx_read_binary(&readers[1]));
    return fuzz_same(a, b) ||
           (same_body && tbx_reader_done(&readers[0]) && tbx_reader_done(&readers[1]) && b.data[0] != BIN_32);
}

static captured_packet *find_genuine(path *self, int sender, tbx_span bytes) {
    TBX_EACH (captured_packet, each, &self->packets)
        if (each->sender == sender && each->link == self->links &&
            is_same_packet(fuzz_span(&each->bytes), bytes))
            return each;
    return NULL;
}

static bool is_due(const path *self, const captured_packet *genuine) {
    if (!genuine || genuine->is_hello || genuine->was_opened) return false;
    uint64_t next = self->now.opened[genuine->sender][genuine->channel];
    if (genuine->channel == TBX_CHANNEL_CONTROL) return genuine->number == next;
    return genuine->number + WINDOW >= next &&
           genuine->number < (next > WINDOW ? next : WINDOW) + FARTHEST_AHEAD;
}

static void judge(path *self, int sender, tbx_span bytes, const tbx_unsealed *opened) {
    captured_packet *genuine = find_genuine(self, sender, bytes);
    REQUIRE((opened != NULL) == is_due(self, genuine));
    if (!opened) return;
    REQUIRE(opened->channel == genuine->channel && fuzz_same(opened->bytes, fuzz_span(&genuine->message)));
    genuine->was_opened = true;
    uint64_t *next = &self->now.opened[sender][genuine->channel];
    if (genuine->number >= *next) *next = genuine->number + 1;
}

static void reach_server(path *self, tbx_span bytes) {
    struct connection *now = &self->now;
    uint8_t seed[TBX_KEY_SIZE], buffer[TBX_MAX_PACKET];
    if (now->is_sealed[SERVER]) {
        tbx_unsealed message;
        bool opens = tbx_unseal(&now->server, bytes, buffer, sizeof buffer, &message) == TBX_UNSEALED;
        judge(self, CLIENT, bytes, opens ? &message : NULL);
        return;
    }
    tbx_writer answer = {buffer, TBX_MAX_HELLO};
    fuzz_fill(&self->random, seed, sizeof seed);
    now->heard_true_hello = find_genuine(self, CLIENT, bytes) != NULL;
    now->is_sealed[SERVER] =
        tbx_handshake_answer(now->to_impostor ? &impostor : &identity, seed, bytes, &answer, &now->server);
    REQUIRE(!answer.overflowed && (now->is_sealed[SERVER] || !now->heard_true_hello));
    if (now->is_sealed[SERVER]) capture(self, SERVER, TBX_CHANNEL_CONTROL, tbx_written(&answer));
}

static void reach_client(path *self, tbx_span bytes) {
    struct connection *now = &self->now;
    tbx_arrival result;
    tbx_control plain;
    REQUIRE(tell_client(self, (tbx_arrival){TBX_ARRIVAL_MESSAGE, TBX_CHANNEL_CONTROL, bytes}, &result));
    bool is_message = result.type == TBX_ARRIVAL_MESSAGE;
    if (now->is_sealed[CLIENT]) {
        judge(self, SERVER, bytes, is_message ? &(tbx_unsealed){result.channel, result.bytes} : NULL);
        REQUIRE(is_message || result.type == TBX_ARRIVAL_REJECTED || find_genuine(self, SERVER, bytes));
    } else if (result.type == TBX_ARRIVAL_LINKED) {
        REQUIRE(now->heard_true_hello && !now->to_impostor);
        now->is_sealed[CLIENT] = true;
    } else if (is_message) {
        REQUIRE(tbx_read_control(result.bytes, &plain) && plain.type == TBX_MSG_BYE);
    }
}

static void deliver(path *self, fuzz_step step, bool reflected) {
    const captured_packet *sent =
        &self->packets.items[self->packets.count - 1 - step.subject % self->packets.count];
    size_t size = sent->bytes.count;
    uint8_t *bytes = tbx_clone(sent->bytes.items, size);
    for (size_t index = 0; index < size && index < step.bytes.size; index++)
        bytes[index] ^= step.bytes.data[index];
    ((sent->sender == CLIENT) != reflected ? reach_server : reach_client)(self, (tbx_span){bytes, size});
    free(bytes);
}

static void take(void *context, fuzz_step step) {
    path *self = context;
    switch ((action)(step.action % ACTION_COUNT)) {
    case LINK: link_anew(self, step.subject & 1); break;
    case SEAL: seal(self, step.subject & 1, step.subject >> 1 & 1, step.bytes); break;
    case DELIVER: deliver(self, step, false); break;
    case REFLECT: deliver(self, step, true); break;
    case INVENT: (step.subject & 1 ? reach_server : reach_client)(self, step.bytes); break;
    default:
        if (!self->now.is_sealed[SERVER]) break;
        self->now.sent[SERVER][TBX_CHANNEL_STREAM] += (uint64_t)step.subject * step.subject;
        self->now.server.sent[TBX_CHANNEL_STREAM] = self->now.sent[SERVER][TBX_CHANNEL_STREAM];
    }
}

static void save_seeds(void) {
    static const uint8_t zeros[300];
    tbx_bytes seed = {0};
    for (uint8_t kind = 0; kind < 4; kind++) {
        const fuzz_step steps[] = {{DELIVER, 0, {zeros, 100}},
                                   {DELIVER, 0, {zeros, 160}},
                                   {SEAL, kind, {zeros, 5}},
                                   {LOSE, 7},
                                   {SEAL, kind, {zeros, 300}},
                                   {DELIVER, 0, {zeros, 8}},
                                   {DELIVER, 1},
                                   {REFLECT},
                                   {DELIVER, 1},
                                   {LINK, kind}};
        for (size_t index = 0; index < TBX_COUNT(steps); index++) fuzz_add_step(&seed, steps[index]);
        fuzz_save_seed(&seed);
    }
    tbx_span key = {impostor.public_key, TBX_KEY_SIZE};
    for (uint8_t kind = 0; kind < 3; kind++) {
        uint8_t buffer[TBX_MAX_PACKET];
        tbx_writer message = TBX_WRITER(buffer);
        tbx_write_control(&message, &(tbx_control){kind == 2 ? TBX_MSG_BYE : TBX_MSG_HELLO, .key = key,
                                                   .cipher = tbx_span_of("chacha20poly1305"), .identity = key,
                                                   .proof = key});
        fuzz_add_step(&seed, (fuzz_step){INVENT, kind, tbx_written(&message)});
        fuzz_save_seed(&seed);
    }
}

void fuzz_set_up(void) {
    identity = tbx_key_pair_from((uint8_t[TBX_KEY_SIZE]){1});
    impostor = tbx_key_pair_from((uint8_t[TBX_KEY_SIZE]){2});
    save_seeds();
}

void fuzz_one(tbx_span input) {
    path self = {{NULL, do_nothing, inner_close, inner_send, inner_receive, do_nothing, do_nothing}};
    // Each input has its own keys, or the fuzzer could bring a packet that it saw sealed in another.
    crypto_generichash((uint8_t *)&self.random.state, sizeof self.random.state, input.data, input.size, NULL,
                       0);
    self.client =
        tbx_sealed_over(&self.inner, &(tbx_sealed_options){identity.public_key, fill_random, &self});
    link_anew(&self, false);
    fuzz_each_step(input, take, &self);
    self.client->free(self.client);
    TBX_EACH (captured_packet, each, &self.packets) {
        free(each->bytes.items);
        free(each->message.items);
    }
    free(self.packets.items);
}
