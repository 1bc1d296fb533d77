#include "host/udp/peer_table.h"

#include "host/net/eviction_queue.h"
#include "host/udp/handshake.h"
#include "host/udp/packet_filter.h"

#include <errno.h>
#include <sodium.h>

enum {
    BUCKET_BITS = 13,
    MAX_CHALLENGES_PER_READ = 1024, // each is a system call; a client that gets none asks again
    MAX_ALIAS_TRIES = 8,            // one socket may hold many peers
};

// A peer or a half-open sender, found by its address, port and alias.
typedef struct sender {
    uint64_t key;
    LIST_ENTRY(sender) in_bucket;
    ENetPeer *peer; // NULL if it is half-open
} sender;

typedef struct {
    sender sender; // first, so that a pointer to it can be cast to this struct
    tbx_eviction_entry entry;
    tbx_udp_handshake handshake;
    enet_uint32 since;
} half_open;

struct tbx_peer_table {
    ENetHost *host;
    tbx_metrics *metrics;
    const tbx_addresses *addresses;
    sender *peers; // by slot; a disconnected peer stays in its bucket until the slot is reused
    half_open *proved;
    int challenges_sent;
    uint32_t dropped_unread, timeout_ms;
    struct {
        uint64_t multiplier;
        uint8_t key[crypto_shorthash_KEYBYTES];
    } secret;
    LIST_HEAD(, sender) buckets[1 << BUCKET_BITS];
    tbx_eviction_queue queue;
};

tbx_peer_table *tbx_peer_table_new(ENetHost *host, tbx_hub *hub, size_t worker,
                                   const tbx_addresses *addresses) {
    const tbx_limits *limits = &hub->options.limits;
    tbx_peer_table *table = tbx_alloc(1, sizeof *table);
    table->host = host;
    table->metrics = &hub->metrics[worker];
    table->addresses = addresses;
    table->peers = tbx_alloc(host->peerCount, sizeof(sender));
    table->timeout_ms = (uint32_t)limits->half_open_timeout_s * 1000;
    table->queue.maximum = limits->half_open;
    table->queue.maximum_per_source = limits->address_half_open;
    tbx_hub_random(hub, &table->secret, sizeof table->secret);
    table->secret.multiplier |= 1;
    tbx_udp_attach_filter(host->socket);
    return table;
}

static half_open *half_open_at(tbx_eviction_entry *entry) {
    return entry ? (half_open *)((char *)entry - offsetof(half_open, entry)) : NULL;
}

static void remove_half_open(tbx_peer_table *table, half_open *self) {
    LIST_REMOVE(&self->sender, in_bucket);
    tbx_eviction_queue_remove(&table->queue, &self->entry);
    free(self);
}

void tbx_peer_table_free(tbx_peer_table *table) {
    for (half_open *oldest; (oldest = half_open_at(tbx_eviction_queue_oldest(&table->queue)));)
        remove_half_open(table, oldest);
    free(table->peers);
    free(table);
}

static void count(const tbx_peer_table *table, tbx_refusal refusal) {
    tbx_metric_add(&table->metrics->refusals[refusal], 1);
}

void tbx_peer_table_update(tbx_peer_table *table) {
    enet_uint32 now = enet_time_get();
    for (half_open *oldest; (oldest = half_open_at(tbx_eviction_queue_oldest(&table->queue))) &&
                            now - oldest->since > table->timeout_ms;) {
        remove_half_open(table, oldest);
        count(table, TBX_REFUSED_HALF_OPEN_TIMEOUT);
    }
    uint32_t dropped = tbx_udp_dropped_unread(table->host->socket);
    tbx_metric_add(&table->metrics->refusals[TBX_REFUSED_JUNK], dropped - table->dropped_unread);
    table->dropped_unread = dropped;
    table->challenges_sent = 0;
}

static uint64_t key_of(ENetAddress from, unsigned alias) {
    return (uint64_t)from.host << 32 | (uint64_t)from.port << 16 | alias;
}

// The multiplier is secret, so that nobody can choose addresses which share a bucket.
static size_t bucket_of(const tbx_peer_table *table, uint64_t key) {
    return (size_t)(key * table->secret.multiplier >> (64 - BUCKET_BITS));
}

static sender *find(const tbx_peer_table *table, uint64_t key) {
    for (sender *each = LIST_FIRST(&table->buckets[bucket_of(table, key)]); each;
         each = LIST_NEXT(each, in_bucket))
        if (each->key == key && (!each->peer || each->peer->state != ENET_PEER_STATE_DISCONNECTED))
            return each;
    return NULL;
}

static void insert(tbx_peer_table *table, sender *self, uint64_t key) {
    self->key = key;
    LIST_INSERT_HEAD(&table->buckets[bucket_of(table, key)], self, in_bucket);
}

// A challenge is sent only in reply to a datagram. If it or the proof is lost, the client's next datagram
// prompts another.
static void send_challenge(tbx_peer_table *table, const half_open *self) {
    if (table->challenges_sent++ >= MAX_CHALLENGES_PER_READ) return;
    int before = errno; // tbx_udp_receive reads errno to detect an empty socket
    tbx_udp_send_challenge(&self->handshake, table->host);
    errno = before;
}

static half_open *begin(tbx_peer_table *table, const tbx_udp_handshake *handshake) {
    tbx_source source = tbx_source_at(table->addresses, tbx_ipv4(table->host->receivedAddress.host));
    bool by_source;
    half_open *victim = half_open_at(tbx_eviction_queue_victim(&table->queue, source, &by_source));
    if (victim) {
        remove_half_open(table, victim);
        count(table, by_source ? TBX_REFUSED_ADDRESS_HALF_OPEN : TBX_REFUSED_HALF_OPEN);
    }
    half_open *self =
        tbx_clone(&(half_open){.handshake = *handshake, .since = table->host->serviceTime}, sizeof *self);
    insert(table, &self->sender, key_of(table->host->receivedAddress, handshake->alias));
    tbx_eviction_queue_add(&table->queue, &self->entry, source);
    return self;
}

// The alias is a keyed hash of the request, so a repeated request finds its own handshake.
static void take_request(tbx_peer_table *table, const ENetProtocolConnect *request) {
    for (uint64_t attempt = 0; attempt < MAX_ALIAS_TRIES; attempt++) {
        uint64_t values[] = {key_of(table->host->receivedAddress, 0) | attempt, request->connectID};
        uint16_t hash[crypto_shorthash_BYTES / 2];
        crypto_shorthash((uint8_t *)hash, (const uint8_t *)values, sizeof values, table->secret.key);
        tbx_udp_handshake handshake = {*request, hash[0] & TBX_ALIAS_MASK, hash[1]};
        if ((handshake.alias & ENET_PROTOCOL_MAXIMUM_PEER_ID) == ENET_PROTOCOL_MAXIMUM_PEER_ID) continue;
        sender *known = find(table, key_of(table->host->receivedAddress, handshake.alias));
        if (known && known->peer && known->peer->connectID == request->connectID) return;
        if (known && known->peer) continue;
        half_open *self = known ? (half_open *)known : begin(table, &handshake);
        if (self->handshake.request.connectID != request->connectID) continue;
        send_challenge(table, self);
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

// Returns the newest peer with that key, without checking its state, which would cost a cache miss.
int tbx_peer_table_slot(const tbx_peer_table *table, ENetAddress from, const uint8_t *datagram) {
    uint64_t key = key_of(from, alias_in(datagram));
    const sender *each = LIST_FIRST(&table->buckets[bucket_of(table, key)]);
    while (each && (each->key != key || !each->peer)) each = LIST_NEXT(each, in_bucket);
    return each ? (int)(each - table->peers) : -1;
}

ENetPeer *tbx_peer_table_route(tbx_peer_table *table, bool *is_proof) {
    const ENetHost *host = table->host;
    tbx_span commands = tbx_udp_commands((tbx_span){host->receivedData, host->receivedDataLength});
    unsigned alias = alias_in(host->receivedData);
    sender *known = commands.size ? find(table, key_of(host->receivedAddress, alias)) : NULL;
    if (known && known->peer) return readdress(host, known->peer);

    const ENetProtocolConnect *request;
    if (known && (*is_proof = tbx_udp_is_proof(&((half_open *)known)->handshake, commands)))
        table->proved = (half_open *)known;
    else if (known)
        send_challenge(table, (half_open *)known);
    else if ((alias & ENET_PROTOCOL_MAXIMUM_PEER_ID) == ENET_PROTOCOL_MAXIMUM_PEER_ID &&
             (request = tbx_udp_read_request(commands)))
        take_request(table, request);
    else
        count(table, TBX_REFUSED_JUNK);
    return NULL;
}

ENetPeer *tbx_peer_table_accept(tbx_peer_table *table) {
    ENetPeer *peer = tbx_udp_make_peer(&table->proved->handshake, table->host);
    if (!peer) return NULL;
    sender *self = &table->peers[peer->incomingPeerID];
    if (self->peer) LIST_REMOVE(self, in_bucket);
    self->peer = peer;
    insert(table, self, table->proved->sender.key);
    remove_half_open(table, table->proved);
    table->proved = NULL;
    return readdress(table->host, peer);
}
