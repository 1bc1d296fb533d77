#define _GNU_SOURCE
#include "host/udp/stream.h"

#include "base/prefetch.h"
#include "host/udp/packet_filter.h"

#include <asm/socket.h>
#include <linux/filter.h>
#include <netinet/in.h>
#include <string.h>

enum {
    BATCH = 64, // datagrams a system call
    COMMAND_AT = offsetof(ENetProtocolHeader, sentTime),
    MESSAGE_AT = COMMAND_AT + sizeof(ENetProtocolSendUnreliable),
};

typedef struct {
    struct mmsghdr headers[BATCH];
    struct iovec pieces[BATCH];
    struct sockaddr_in addresses[BATCH];
    uint8_t bytes[BATCH * ENET_HOST_DEFAULT_MTU];
} batch;

struct tbx_udp_stream {
    ENetHost *host;
    ENetSocket socket; // or ENET_SOCKET_NULL
    tbx_peer_table *table;
    tbx_udp_link *links;
    tbx_metrics *metrics;
    uint32_t dropped_unread;
    size_t queued, queued_bytes;
    batch in, out;
};

// The BPF program returns the index of a socket among those that share the port. ENet's is 0, which is also
// the result of reading past the datagram's end.
static bool steer_stream_to(ENetSocket socket) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_H | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JSET, ENET_PROTOCOL_HEADER_FLAG_MASK, 9, 0),
        BPF_STMT(BPF_LD | BPF_H | BPF_ABS, COMMAND_AT),
        BPF_JUMP(BPF_JMP | BPF_JEQ, ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE << 8 | TBX_CHANNEL_STREAM, 0, 7),
        BPF_STMT(BPF_LD | BPF_H | BPF_ABS, COMMAND_AT + offsetof(ENetProtocolSendUnreliable, dataLength)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, 0, 5, 0),
        BPF_STMT(BPF_ALU | BPF_ADD, MESSAGE_AT),
        BPF_STMT(BPF_MISC | BPF_TAX, 0),
        BPF_STMT(BPF_LD | BPF_LEN, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_X, 0, 0, 1),
        BPF_STMT(BPF_RET, 1),
        BPF_STMT(BPF_RET, 0),
    };
    return setsockopt(socket, SOL_SOCKET, SO_ATTACH_REUSEPORT_CBPF,
                      &(struct sock_fprog){TBX_COUNT(steps), steps}, sizeof(struct sock_fprog)) == 0;
}

static bool share_port(ENetSocket socket) {
    return setsockopt(socket, SOL_SOCKET, SO_REUSEPORT, &(int){1}, sizeof(int)) == 0;
}

// ENet's socket gets SO_REUSEPORT only after it is bound, so a second server still finds the port in use.
static ENetSocket open_second_socket(const ENetHost *host) {
    ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, TBX_SOCKET_BUFFER_BYTES);
    tbx_udp_attach_filter(socket);
    if (share_port(host->socket) && share_port(socket) && enet_socket_bind(socket, &host->address) == 0 &&
        steer_stream_to(socket))
        return socket;
    enet_socket_destroy(socket);
    return ENET_SOCKET_NULL;
}

static void init_batch(batch *self) {
    for (size_t index = 0; index < BATCH; index++) {
        self->pieces[index] =
            (struct iovec){self->bytes + index * ENET_HOST_DEFAULT_MTU, ENET_HOST_DEFAULT_MTU};
        self->headers[index].msg_hdr =
            (struct msghdr){&self->addresses[index], sizeof *self->addresses, &self->pieces[index], 1};
    }
}

tbx_udp_stream *tbx_udp_stream_open(ENetHost *host, tbx_peer_table *table, tbx_udp_link *links,
                                    tbx_metrics *metrics) {
    tbx_udp_stream *stream = tbx_alloc(1, sizeof *stream);
    stream->host = host;
    stream->socket = open_second_socket(host);
    stream->table = table;
    stream->links = links;
    stream->metrics = metrics;
    init_batch(&stream->in);
    init_batch(&stream->out);
    return stream;
}

void tbx_udp_stream_close(tbx_udp_stream *stream) {
    if (stream) enet_socket_destroy(stream->socket);
    free(stream);
}

static const tbx_udp_link *sender_of(const tbx_udp_stream *stream, size_t index) {
    const struct sockaddr_in *from = &stream->in.addresses[index];
    if (stream->in.headers[index].msg_len <= MESSAGE_AT) return NULL;
    int slot = tbx_peer_table_slot(stream->table, (ENetAddress){from->sin_addr.s_addr, ntohs(from->sin_port)},
                                   stream->in.pieces[index].iov_base);
    return slot < 0 ? NULL : &stream->links[slot];
}

// Unlike ENet, this delivers repeated and reordered datagrams. The protocol copes with both.
static void deliver(const tbx_udp_stream *stream, tbx_server *server, size_t count) {
    const tbx_udp_link *links[BATCH];
    const tbx_connection *connections[BATCH];
    size_t connected = 0;
    for (size_t index = 0; index < count; index++)
        tbx_prefetch(links[index] = sender_of(stream, index), sizeof(tbx_udp_link));
    for (size_t index = 0; index < count; index++)
        if (links[index] && links[index]->connection) connections[connected++] = links[index]->connection;
    if (connected) tbx_server_prefetch(connections, connected);
    for (size_t index = 0; index < count; index++) {
        const uint8_t *datagram = stream->in.pieces[index].iov_base;
        size_t size = stream->in.headers[index].msg_len;
        tbx_metric_add(&stream->metrics->received_bytes, (int64_t)size);
        if (!links[index])
            tbx_metric_add(&stream->metrics->refusals[TBX_REFUSED_JUNK], 1);
        else if (links[index]->connection)
            tbx_server_receive(server, links[index]->connection,
                               (tbx_span){datagram + MESSAGE_AT, size - MESSAGE_AT});
    }
}

size_t tbx_udp_stream_receive(tbx_udp_stream *stream, tbx_server *server, size_t maximum) {
    if (stream->socket == ENET_SOCKET_NULL) return 0;
    size_t total = 0;
    for (int count = BATCH; count == BATCH && total < maximum; total += (size_t)count) {
        if ((count = recvmmsg(stream->socket, stream->in.headers, BATCH, MSG_DONTWAIT, NULL)) <= 0) break;
        deliver(stream, server, (size_t)count);
    }
    uint32_t dropped = tbx_udp_dropped_unread(stream->socket);
    tbx_metric_add(&stream->metrics->refusals[TBX_REFUSED_JUNK], dropped - stream->dropped_unread);
    stream->dropped_unread = dropped;
    return total;
}

bool tbx_udp_stream_queue(tbx_udp_stream *stream, tbx_udp_link *link, tbx_span message) {
    if (++link->stream_number == 0) {
        link->stream_renewals++;
        return false;
    }
    ENetProtocolSendUnreliable command = {{ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE, TBX_CHANNEL_STREAM,
                                           ENET_HOST_TO_NET_16(link->stream_renewals)},
                                          ENET_HOST_TO_NET_16(link->stream_number),
                                          ENET_HOST_TO_NET_16((enet_uint16)message.size)};
    uint8_t *datagram = stream->out.bytes + stream->queued_bytes;
    memcpy(datagram, &link->header, COMMAND_AT);
    memcpy(datagram + COMMAND_AT, &command, sizeof command);
    memcpy(datagram + MESSAGE_AT, message.data, message.size);
    stream->out.pieces[stream->queued] = (struct iovec){datagram, MESSAGE_AT + message.size};
    stream->out.addresses[stream->queued] = (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(link->address.port), .sin_addr = {link->address.host}};
    stream->queued_bytes += MESSAGE_AT + message.size;
    if (++stream->queued == BATCH) tbx_udp_stream_flush(stream);
    return true;
}

// sendmmsg stops at a datagram that cannot be sent. That datagram is skipped, as if the network had lost it.
void tbx_udp_stream_flush(tbx_udp_stream *stream) {
    for (size_t next = 0; next < stream->queued;) {
        int sent =
            sendmmsg(stream->host->socket, stream->out.headers + next, (unsigned)(stream->queued - next), 0);
        next += sent > 0 ? (size_t)sent : 1;
    }
    tbx_metric_add(&stream->metrics->sent_bytes, (int64_t)stream->queued_bytes);
    stream->queued = stream->queued_bytes = 0;
}
