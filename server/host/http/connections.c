#include "host/http/connections.h"

#include "host/system/schedule.h"

#include <linux/tcp.h>
#include <netinet/in.h>

typedef struct {
    tbx_eviction_entry entry; // first, so that a pointer to it can be cast to this struct
    int descriptor;           // -1 once it is a WebSocket
    tbx_http_phase phase;
    int64_t since_ns;
} tracked;

static void count(const tbx_http_connections *all, tbx_refusal refusal) {
    tbx_metric_add(&tbx_hub_main_metrics(all->hub)->refusals[refusal], 1);
}

// The library then finds the socket dead, and closes it.
static void shut(tbx_http_connections *all, tracked *self) {
    tbx_eviction_queue_remove(&all->queue, &self->entry);
    if (self->descriptor >= 0) shutdown(self->descriptor, SHUT_RDWR);
}

static void move_to_back(tbx_http_connections *all, tracked *self, tbx_source source) {
    tbx_eviction_queue_remove(&all->queue, &self->entry);
    bool by_source;
    tbx_eviction_entry *victim = tbx_eviction_queue_victim(&all->queue, source, &by_source);
    if (victim) {
        count(all, by_source ? TBX_REFUSED_ADDRESS_SOCKETS : TBX_REFUSED_SOCKETS);
        shut(all, (tracked *)victim);
    }
    tbx_eviction_queue_add(&all->queue, &self->entry, source);
    self->since_ns = tbx_now_ns();
}

// A load balancer's probe only opens and closes. The kernel counts its closing as one byte.
static bool has_sent_anything(const tracked *self) {
    struct tcp_info info = {0};
    getsockopt(self->descriptor, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info.tcpi_bytes_received > 1;
}

void tbx_http_connections_notify(void *context, struct MHD_Connection *connection, void **slot,
                                 enum MHD_ConnectionNotificationCode code) {
    tbx_http_connections *all = context;
    tracked *self = *slot;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        tbx_ip peer =
            tbx_ip_of(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
        self = *slot = tbx_alloc(1, sizeof *self);
        self->descriptor = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        // A trusted proxy is exempt, because it carries the requests of many clients.
        move_to_back(all, self,
                     tbx_is_trusted_proxy(all->addresses, peer) ? TBX_SOURCE_EXEMPT
                                                                : tbx_source_at(all->addresses, peer));
        return;
    }
    // The library gives no reason, but a head that was sent and never accepted was too long or not HTTP.
    if (self->entry.is_queued && self->phase == TBX_AWAITS_FIRST_HEAD && has_sent_anything(self))
        count(all, TBX_REFUSED_BAD_HEADER);
    tbx_eviction_queue_remove(&all->queue, &self->entry);
    free(self);
}

void tbx_http_connections_expire(tbx_http_connections *all) {
    int64_t oldest_ns = tbx_now_ns() - all->hub->options.limits.header_timeout_s * TBX_SECOND_NS;
    for (tbx_eviction_entry *entry = tbx_eviction_queue_oldest(&all->queue), *next; entry; entry = next) {
        tracked *self = (tracked *)entry;
        next = TAILQ_NEXT(entry, in_all);
        if (self->since_ns > oldest_ns) return;
        if (self->phase == TBX_AWAITS_FIRST_HEAD) count(all, TBX_REFUSED_HEADER_TIMEOUT);
        if (self->phase != TBX_IS_ANSWERED) shut(all, self);
    }
}

static tracked *tracked_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

void tbx_http_connection_forget(struct MHD_Connection *connection) {
    tracked_of(connection)->descriptor = -1;
}

void tbx_http_connection_enter(tbx_http_connections *all, struct MHD_Connection *connection,
                               tbx_http_phase phase) {
    tracked *self = tracked_of(connection);
    self->phase = phase;
    if (self->entry.is_queued) move_to_back(all, self, self->entry.source);
    // The library's time-out ends a reply that the client has stopped reading.
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT,
                              phase == TBX_IS_ANSWERED ? (unsigned)all->hub->options.limits.header_timeout_s
                                                       : 0U);
}
