#include "host/udp/gate.h"

#include "host/line.h"
#include "host/udp/handshake.h"
#include "host/udp/junk.h"

#include <errno.h>
#include <sodium.h>

enum {
    BUCKET_BITS = 13,
    MAX_ANSWERS_A_DRAIN = 1024, // each is a system call; a client that gets none asks again
    MAX_ALIAS_TRIES = 8,        // one socket may hold many peers
};

// A peer or a half-open sender, found by its address, port and alias.
typedef struct sender {
    uint64_t key;
    LIST_ENTRY(sender) in_bucket;
    ENetPeer *peer; // NULL if it is half-open
} sender;

typedef struct {
    sender sender; // first, so that a pointer to it is one to this
    tbx_place place;
    tbx_udp_handshake handshake;
    enet_uint32 since;
} half_open;

struct tbx_udp_gate {
    ENetHost *host;
    tbx_metrics *metrics;
    const tbx_addresses *addresses;
    sender *peers; // by slot; one stays in its bucket after ENet has let go of it, until the slot is reused
    half_open *proved;
    int answers;
    uint32_t dropped_unread, timeout_ms;
    struct {
        uint64_t multiplier;
        uint8_t key[crypto_shorthash_KEYBYTES];
    } secret;
    LIST_HEAD(, sender) buckets[1 << BUCKET_BITS];
    tbx_line line;
};

tbx_udp_gate *tbx_udp_gate_new(ENetHost *host, tbx_hub *hub, size_t worker, const tbx_addresses *addresses) {
    const tbx_limits *limits = &hub->options.limits;
    tbx_udp_gate *gate = tbx_alloc(1, sizeof *gate);
    gate->host = host;
    gate->metrics = &hub->metrics[worker];
    gate->addresses = addresses;
    gate->peers = tbx_alloc(host->peerCount, sizeof(sender));
    gate->timeout_ms = (uint32_t)limits->half_open_timeout_s * 1000;
    gate->line.most = limits->half_open;
    gate->line.most_of_a_source = limits->address_half_open;
    tbx_hub_random(hub, &gate->secret, sizeof gate->secret);
    gate->secret.multiplier |= 1;
    tbx_udp_filter_junk(host->socket);
    return gate;
}

static half_open *half_open_at(tbx_place *place) {
    return place ? (half_open *)((char *)place - offsetof(half_open, place)) : NULL;
}

static void forget(tbx_udp_gate *gate, half_open *self) {
    LIST_REMOVE(&self->sender, in_bucket);
    tbx_line_leave(&gate->line, &self->place);
    free(self);
}

void tbx_udp_gate_free(tbx_udp_gate *gate) {
    for (half_open *oldest; (oldest = half_open_at(tbx_line_oldest(&gate->line)));) forget(gate, oldest);
    free(gate->peers);
    free(gate);
}

static void count(const tbx_udp_gate *gate, tbx_refusal refusal) {
    tbx_metric_add(&gate->metrics->refusals[refusal], 1);
}

void tbx_udp_gate_tend(tbx_udp_gate *gate) {
    enet_uint32 now = enet_time_get();
    for (half_open *oldest;
         (oldest = half_open_at(tbx_line_oldest(&gate->line))) && now - oldest->since > gate->timeout_ms;) {
        forget(gate, oldest);
        count(gate, TBX_REFUSED_HALF_OPEN_TIMEOUT);
    }
    uint32_t dropped = tbx_udp_dropped_unread(gate->host->socket);
    tbx_metric_add(&gate->metrics->refusals[TBX_REFUSED_JUNK], dropped - gate->dropped_unread);
    gate->dropped_unread = dropped;
    gate->answers = 0;
}

static uint64_t key_of(ENetAddress from, unsigned alias) {
    return (uint64_t)from.host << 32 | (uint64_t)from.port << 16 | alias;
}

// The multiplier is secret, so that nobody can choose addresses which share a bucket.
static size_t bucket_of(const tbx_udp_gate *gate, uint64_t key) {
    return (size_t)(key * gate->secret.multiplier >> (64 - BUCKET_BITS));
}

static sender *find(const tbx_udp_gate *gate, uint64_t key) {
    for (sender *each = LIST_FIRST(&gate->buckets[bucket_of(gate, key)]); each;
         each = LIST_NEXT(each, in_bucket))
        if (each->key == key && (!each->peer || each->peer->state != ENET_PEER_STATE_DISCONNECTED))
            return each;
    return NULL;
}

static void file(tbx_udp_gate *gate, sender *self, uint64_t key) {
    self->key = key;
    LIST_INSERT_HEAD(&gate->buckets[bucket_of(gate, key)], self, in_bucket);
}

// Never unasked: a lost answer, or a lost proof, is made up for when the client next sends.
static void answer(tbx_udp_gate *gate, const half_open *self) {
    if (gate->answers++ >= MAX_ANSWERS_A_DRAIN) return;
    int before = errno; // which tells the drain when the socket is empty
    tbx_udp_answer(&self->handshake, gate->host);
    errno = before;
}

static half_open *begin(tbx_udp_gate *gate, const tbx_udp_handshake *handshake) {
    tbx_source source = tbx_source_at(gate->addresses, gate->host->receivedAddress.host);
    bool by_source;
    half_open *displaced = half_open_at(tbx_line_displaced(&gate->line, source, &by_source));
    if (displaced) {
        forget(gate, displaced);
        count(gate, by_source ? TBX_REFUSED_ADDRESS_HALF_OPEN : TBX_REFUSED_HALF_OPEN);
    }
    half_open *self =
        tbx_clone(&(half_open){.handshake = *handshake, .since = gate->host->serviceTime}, sizeof *self);
    file(gate, &self->sender, key_of(gate->host->receivedAddress, handshake->alias));
    tbx_line_enter(&gate->line, &self->place, source);
    return self;
}

// The alias is a keyed hash of the request, so a repeated request finds its own handshake.
static void take_request(tbx_udp_gate *gate, const ENetProtocolConnect *request) {
    for (uint64_t attempt = 0; attempt < MAX_ALIAS_TRIES; attempt++) {
        uint64_t facts[] = {key_of(gate->host->receivedAddress, 0) | attempt, request->connectID};
        uint16_t hash[crypto_shorthash_BYTES / 2];
        crypto_shorthash((uint8_t *)hash, (const uint8_t *)facts, sizeof facts, gate->secret.key);
        tbx_udp_handshake handshake = {*request, hash[0] & TBX_ALIAS_MASK, hash[1]};
        if ((handshake.alias & ENET_PROTOCOL_MAXIMUM_PEER_ID) == ENET_PROTOCOL_MAXIMUM_PEER_ID) continue;
        sender *known = find(gate, key_of(gate->host->receivedAddress, handshake.alias));
        if (known && known->peer && known->peer->connectID == request->connectID) return;
        if (known && known->peer) continue;
        half_open *self = known ? (half_open *)known : begin(gate, &handshake);
        if (self->handshake.request.connectID != request->connectID) continue;
        answer(gate, self);
        return;
    }
}

static ENetPeer *readdress(const ENetHost *host, ENetPeer *peer) {
    host->receivedData[0] = (host->receivedData[0] & ~(TBX_ALIAS_MASK >> 8)) | peer->incomingPeerID >> 8;
    host->receivedData[1] = (enet_uint8)peer->incomingPeerID;
    return peer;
}

static unsigned alias_in(const uint8_t *datagram) {
    return (datagram[0] << 8 | datagram[1]) & TBX_ALIAS_MASK;
}

// The newest of that name: asking ENet whether it has gone would cost a cache miss.
int tbx_udp_gate_slot(const tbx_udp_gate *gate, ENetAddress from, const uint8_t *datagram) {
    uint64_t key = key_of(from, alias_in(datagram));
    const sender *each = LIST_FIRST(&gate->buckets[bucket_of(gate, key)]);
    while (each && (each->key != key || !each->peer)) each = LIST_NEXT(each, in_bucket);
    return each ? (int)(each - gate->peers) : -1;
}

ENetPeer *tbx_udp_gate_screen(tbx_udp_gate *gate, bool *is_proof) {
    const ENetHost *host = gate->host;
    tbx_span commands = tbx_udp_commands((tbx_span){host->receivedData, host->receivedDataLength});
    unsigned alias = alias_in(host->receivedData);
    sender *known = commands.size ? find(gate, key_of(host->receivedAddress, alias)) : NULL;
    if (known && known->peer) return readdress(host, known->peer);

    const ENetProtocolConnect *request;
    if (known && (*is_proof = tbx_udp_is_proof(&((half_open *)known)->handshake, commands)))
        gate->proved = (half_open *)known;
    else if (known)
        answer(gate, (half_open *)known);
    else if ((alias & ENET_PROTOCOL_MAXIMUM_PEER_ID) == ENET_PROTOCOL_MAXIMUM_PEER_ID &&
             (request = tbx_udp_read_request(commands)))
        take_request(gate, request);
    else
        count(gate, TBX_REFUSED_JUNK);
    return NULL;
}

ENetPeer *tbx_udp_gate_let_in(tbx_udp_gate *gate) {
    ENetPeer *peer = tbx_udp_make_peer(&gate->proved->handshake, gate->host);
    if (!peer) return NULL;
    sender *self = &gate->peers[peer->incomingPeerID];
    if (self->peer) LIST_REMOVE(self, in_bucket);
    self->peer = peer;
    file(gate, self, gate->proved->sender.key);
    forget(gate, gate->proved);
    gate->proved = NULL;
    return readdress(gate->host, peer);
}
