#include "host/http/connections.h"

#include "host/system/schedule.h"

void tbx_http_connections_init(tbx_http_connections *all, const tbx_hub *hub, const tbx_addresses *addresses,
                               tbx_listener *listener) {
    const tbx_limits *limits = &hub->options.limits;
    all->hub = hub;
    all->addresses = addresses;
    all->descriptors =
        tbx_listener_reserve_descriptors(listener, (size_t)(limits->clients + 2 * limits->sockets));
    all->requests.maximum = limits->sockets;
    all->unseated.maximum = INT64_MAX; // every client may be joining at once
    all->requests.maximum_per_source = limits->address_sockets;
    // The extra room lets a client that is past its limit of connections stay long enough to be told so.
    all->unseated.maximum_per_source = limits->address_sockets + limits->address_connections;
}

static void count(const tbx_http_connections *all, tbx_refusal refusal) {
    tbx_metric_add(&tbx_hub_main_metrics(all->hub)->refusals[refusal], 1);
}

static void untrack(tbx_http_connection *self) {
    if (!self->all) return;
    tbx_eviction_queue_remove(self->queue, &self->entry);
    self->all->count--;
    self->all = NULL;
}

// The socket is shut down first. Otherwise libwebsockets would wait for the client to read what is queued.
static void evict(const tbx_http_connections *all, tbx_eviction_entry *entry, tbx_refusal refusal) {
    tbx_http_connection *self = (tbx_http_connection *)entry;
    count(all, refusal);
    untrack(self);
    shutdown(lws_get_socket_fd(self->socket), SHUT_RDWR);
    lws_set_timeout(self->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
}

static void move_to_back(tbx_http_connection *self, tbx_eviction_queue *queue, tbx_source source) {
    tbx_eviction_queue_remove(self->queue, &self->entry);
    bool by_source;
    tbx_eviction_entry *victim = tbx_eviction_queue_victim(queue, source, &by_source);
    if (victim) evict(self->all, victim, by_source ? TBX_REFUSED_ADDRESS_SOCKETS : TBX_REFUSED_SOCKETS);
    tbx_eviction_queue_add(self->queue = queue, &self->entry, source);
}

// A request counts as two descriptors, because it may also hold a file open.
static bool is_overfull(const tbx_http_connections *all) {
    const tbx_limits *limits = &all->hub->options.limits;
    return all->count > limits->clients + limits->sockets ||
           all->count + all->requests.all.count > all->descriptors;
}

void tbx_http_connection_open(tbx_http_connections *all, struct lws *socket, uint32_t ipv4) {
    const tbx_addresses *addresses = all->addresses;
    tbx_http_connection *self = tbx_clone(
        &(tbx_http_connection){.all = all, .socket = socket, .opened_at_ns = tbx_now_ns()}, sizeof *self);
    lws_set_opaque_user_data(socket, self);
    all->count++;
    // A trusted proxy is exempt, because it carries the requests of many clients.
    move_to_back(self, &all->requests,
                 tbx_is_trusted_proxy(addresses, ipv4) ? TBX_SOURCE_EXEMPT : tbx_source_at(addresses, ipv4));
    while (self->all && is_overfull(all)) {
        bool more_requests = all->requests.all.count > all->unseated.all.count;
        evict(all, tbx_eviction_queue_oldest(more_requests ? &all->requests : &all->unseated),
              TBX_REFUSED_SOCKETS);
    }
}

void tbx_http_connection_on_request(struct lws *socket) {
    tbx_http_connection *self = tbx_http_connection_of(socket);
    self->has_request = true;
    if (self->all) move_to_back(self, self->queue, self->entry.source);
}

void tbx_http_connection_set_unseated(struct lws *socket, tbx_source source) {
    tbx_http_connection *self = tbx_http_connection_of(socket);
    if (self->all) move_to_back(self, &self->all->unseated, source);
}

void tbx_http_connection_set_seated(struct lws *socket) {
    tbx_http_connection *self = tbx_http_connection_of(socket);
    tbx_eviction_queue_remove(self->queue, &self->entry);
}

// Counts a connection that closed before its headers were accepted. libwebsockets gives no reason, but unless
// the client closed first, the headers were late, too long or not HTTP.
void tbx_http_connection_on_close(struct lws *socket) {
    const tbx_http_connection *self = tbx_http_connection_of(socket);
    if (!self || !self->all || self->has_request ||
        recv(lws_get_socket_fd(socket), &(char){0}, 1, MSG_PEEK) == 0)
        return;
    int64_t timeout_ns = self->all->hub->options.limits.header_timeout_s * TBX_SECOND_NS;
    bool was_late = tbx_now_ns() - self->opened_at_ns > timeout_ns * 9 / 10;
    count(self->all, was_late ? TBX_REFUSED_HEADER_TIMEOUT : TBX_REFUSED_BAD_HEADER);
}

void tbx_http_connection_free(struct lws *socket) {
    tbx_http_connection *self = tbx_http_connection_of(socket);
    if (!self) return;
    untrack(self);
    lws_set_opaque_user_data(socket, NULL);
    free(self);
}
