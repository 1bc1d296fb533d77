// Replaces ENet's two socket calls, in this program only. A client talks to one address, so its socket can be
// connected, which saves the kernel a route look-up and a message header for each datagram. If the linker
// picks ENet's own calls, the tester is only a little slower.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <enet/enet.h>
#include <errno.h>
#include <stdbool.h>
#include <string.h>

// A connected socket gets an error when nothing is listening. It is ignored, so that the client times out as
// the SDK normally does.
static int outcome_of(ssize_t size) {
    return size >= 0 ? (int)size : errno == EWOULDBLOCK || errno == ECONNREFUSED ? 0 : -1;
}

__attribute__((visibility("default"))) int enet_socket_send(ENetSocket socket, const ENetAddress *to,
                                                            const ENetBuffer *parts, size_t count) {
    unsigned char datagram[ENET_PROTOCOL_MAXIMUM_MTU];
    size_t size = 0;
    for (const ENetBuffer *part = parts; part < parts + count; part++) {
        if (part->dataLength > sizeof datagram - size) return -1;
        memcpy(datagram + size, part->data, part->dataLength);
        size += part->dataLength;
    }
    ssize_t sent = send(socket, datagram, size, 0);
    if (sent < 0 && errno == EDESTADDRREQ && enet_socket_connect(socket, to) == 0)
        sent = send(socket, datagram, size, 0);
    return outcome_of(sent);
}

enum { READ_AT_ONCE = 4 };

// Each client reads until its socket is empty. Reading several datagrams at once finds that out without
// another system call.
static _Thread_local struct {
    ENetSocket socket;
    bool is_live;
    int count, next;
    struct mmsghdr headers[READ_AT_ONCE];
    struct iovec pieces[READ_AT_ONCE];
    struct sockaddr_in senders[READ_AT_ONCE];
    unsigned char bytes[READ_AT_ONCE][ENET_PROTOCOL_MAXIMUM_MTU];
} ahead;

static void read_ahead(ENetSocket socket) {
    for (int index = 0; index < READ_AT_ONCE; index++) {
        ahead.pieces[index] = (struct iovec){ahead.bytes[index], sizeof ahead.bytes[index]};
        ahead.headers[index].msg_hdr =
            (struct msghdr){&ahead.senders[index], sizeof *ahead.senders, &ahead.pieces[index], 1};
    }
    ahead.socket = socket;
    ahead.next = 0;
    ahead.count = recvmmsg(socket, ahead.headers, READ_AT_ONCE, 0, NULL);
    ahead.is_live = ahead.count > 0;
}

__attribute__((visibility("default"))) int enet_socket_receive(ENetSocket socket, ENetAddress *from,
                                                               ENetBuffer *parts, size_t count) {
    (void)count; // ENet always passes one buffer, of the largest size
    if (!ahead.is_live || ahead.socket != socket || ahead.next == READ_AT_ONCE) read_ahead(socket);
    if (!ahead.is_live) return outcome_of(-1);
    if (ahead.next == ahead.count) {
        ahead.is_live = false;
        errno = EWOULDBLOCK;
        return 0;
    }
    int index = ahead.next++;
    *from = (ENetAddress){ahead.senders[index].sin_addr.s_addr, ntohs(ahead.senders[index].sin_port)};
    memcpy(parts->data, ahead.bytes[index], ahead.headers[index].msg_len);
    return (int)ahead.headers[index].msg_len;
}
