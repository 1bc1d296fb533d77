#define _GNU_SOURCE
#include "host/udp/port.h"

#include "host/udp/packet_filter.h"

#include <arpa/inet.h>
#include <string.h>

enum { MAX_ADDRESSES = 16, DATAGRAMS_PER_READ = 256 };

typedef struct {
    struct in_addr address;
    tbx_udp *udp;
} local_host;

struct tbx_port {
    tbx_udp_options options;
    ENetSocket wildcard; // gets the datagrams for addresses that have no host yet; or ENET_SOCKET_NULL
    TBX_ARRAY(local_host) hosts;
};

// The port is shared only after it is bound, so a second server still finds it in use.
static bool open_wildcard(tbx_port *port, tbx_error *error) {
    ENetAddress bound;
    ENetSocket socket = port->wildcard = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (!tbx_udp_bind(socket, &port->options, &bound, error)) return false;
    setsockopt(socket, SOL_SOCKET, SO_REUSEPORT, &(int){1}, sizeof(int));
    setsockopt(socket, IPPROTO_IP, IP_PKTINFO, &(int){1}, sizeof(int));
    tbx_udp_attach_filter(socket);
    port->options.port = bound.port;
    port->options.shares_port = true;
    return true;
}

tbx_port *tbx_port_open(const tbx_udp_options *options, tbx_error *error) {
    tbx_port *port = tbx_clone(&(tbx_port){*options, ENET_SOCKET_NULL}, sizeof *port);
    if (strcmp(options->host, "0.0.0.0") == 0) {
        if (open_wildcard(port, error)) return port;
    } else {
        tbx_udp *udp = tbx_udp_open(options, error);
        if (udp) {
            port->options.port = tbx_udp_port(udp);
            TBX_PUSH(&port->hosts, (local_host){.udp = udp});
            return port;
        }
    }
    tbx_port_close(port);
    return NULL;
}

void tbx_port_close(tbx_port *port) {
    if (!port) return;
    TBX_EACH (local_host, host, &port->hosts) tbx_udp_close(host->udp);
    enet_socket_destroy(port->wildcard);
    free(port->hosts.items);
    free(port);
}

int tbx_port_number(const tbx_port *port) {
    return port->options.port;
}

int tbx_port_buffer_bytes(const tbx_port *port) {
    return port->wildcard == ENET_SOCKET_NULL ? tbx_udp_buffer_bytes(port->hosts.items[0].udp)
                                              : tbx_socket_buffer_bytes(port->wildcard);
}

// Opening takes far longer than a read, so it is tried once in each.
static tbx_udp *host_at(tbx_port *port, struct in_addr address, bool *may_open) {
    TBX_EACH (local_host, host, &port->hosts)
        if (host->address.s_addr == address.s_addr) return host->udp;
    if (!*may_open) return NULL;
    *may_open = false;
    for (size_t index = 0; port->hosts.count == MAX_ADDRESSES; index++) {
        if (index == MAX_ADDRESSES) return NULL;
        if (tbx_udp_is_busy(port->hosts.items[index].udp)) continue;
        tbx_udp_close(port->hosts.items[index].udp);
        TBX_ERASE(&port->hosts, index, 1);
    }
    char name[INET_ADDRSTRLEN];
    tbx_udp_options options = port->options;
    options.host = inet_ntop(AF_INET, &address, name, sizeof name);
    tbx_udp *udp = tbx_udp_open(&options, &(tbx_error){0});
    if (udp) TBX_PUSH(&port->hosts, (local_host){address, udp});
    return udp;
}

static void read_wildcard(tbx_port *port) {
    bool may_open = true;
    for (int count = 0; count < DATAGRAMS_PER_READ; count++) {
        uint8_t bytes[ENET_HOST_DEFAULT_MTU];
        _Alignas(struct cmsghdr) uint8_t control[CMSG_SPACE(sizeof(struct in_pktinfo))];
        struct sockaddr_in from;
        struct msghdr message = {&from, sizeof from, &(struct iovec){bytes, sizeof bytes},
                                 1,     control,     sizeof control};
        ssize_t size = recvmsg(port->wildcard, &message, MSG_DONTWAIT);
        const struct cmsghdr *header = size < 0 ? NULL : CMSG_FIRSTHDR(&message);
        if (!header) return;
        struct in_pktinfo dialled;
        memcpy(&dialled, CMSG_DATA(header), sizeof dialled);
        tbx_udp *udp = host_at(port, dialled.ipi_spec_dst, &may_open);
        if (udp)
            tbx_udp_take_request(udp, (ENetAddress){from.sin_addr.s_addr, ntohs(from.sin_port)},
                                 (tbx_span){bytes, (size_t)size});
    }
}

size_t tbx_port_receive(tbx_port *port, tbx_server *server) {
    size_t datagrams = 0;
    if (port->wildcard != ENET_SOCKET_NULL && server) read_wildcard(port);
    TBX_EACH (local_host, host, &port->hosts) datagrams += tbx_udp_receive(host->udp, server);
    return datagrams;
}

void tbx_port_flush(tbx_port *port) {
    TBX_EACH (local_host, host, &port->hosts) tbx_udp_flush(host->udp);
}

bool tbx_port_is_busy(const tbx_port *port) {
    TBX_EACH (local_host, host, &port->hosts)
        if (tbx_udp_is_busy(host->udp)) return true;
    return false;
}
