// Stands in for ENet's two socket calls, in this program alone. A client speaks to one address, so its socket
// can be connected, which spares the kernel a route look-up and a message header for each datagram.
// Where the library is linked so that its own calls win, the tester is only a little slower.
#include <arpa/inet.h>
#include <enet/enet.h>
#include <errno.h>
#include <string.h>

// A connected socket is told when nothing listens. The SDK's own would hear silence, and time out.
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

__attribute__((visibility("default"))) int enet_socket_receive(ENetSocket socket, ENetAddress *from,
                                                               ENetBuffer *parts, size_t count) {
    (void)count; // a host gives one
    struct sockaddr_in sender = {0};
    ssize_t size = recvfrom(socket, parts->data, parts->dataLength, 0, (struct sockaddr *)&sender,
                            &(socklen_t){sizeof sender});
    *from = (ENetAddress){sender.sin_addr.s_addr, ntohs(sender.sin_port)};
    return outcome_of(size);
}
