#include "host/http/visitors.h"

#include "host/schedule.h"

void tbx_visitors_init(tbx_visitors *all, tbx_host *host, tbx_listener *listener) {
    const tbx_limits *limits = &host->hub->options.limits;
    all->host = host;
    all->descriptors = tbx_listener_make_room(listener, (size_t)(limits->clients + 2 * limits->sockets));
    all->requests.most = limits->sockets;
    all->unseated.most = INT64_MAX; // every client may be joining at once
    all->requests.most_of_a_source = limits->address_sockets;
    // Those past the limit on connections need a moment to hear so.
    all->unseated.most_of_a_source = limits->address_sockets + limits->address_connections;
}

static void count(const tbx_visitors *all, tbx_refusal refusal) {
    tbx_metric_add(&tbx_hub_main_metrics(all->host->hub)->refusals[refusal], 1);
}

static void leave(tbx_visitor *self) {
    if (!self->all) return;
    tbx_line_leave(self->line, &self->place);
    self->all->count--;
    self->all = NULL;
}

// Shut down first, or the library would wait for it to read what is queued.
static void show_out(const tbx_visitors *all, tbx_place *place, tbx_refusal refusal) {
    tbx_visitor *self = (tbx_visitor *)place;
    count(all, refusal);
    leave(self);
    shutdown(lws_get_socket_fd(self->socket), SHUT_RDWR);
    lws_set_timeout(self->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
}

static void go_to_end(tbx_visitor *self, tbx_line *line, tbx_source source) {
    tbx_line_leave(self->line, &self->place);
    bool by_source;
    tbx_place *displaced = tbx_line_displaced(line, source, &by_source);
    if (displaced)
        show_out(self->all, displaced, by_source ? TBX_REFUSED_ADDRESS_SOCKETS : TBX_REFUSED_SOCKETS);
    tbx_line_enter(self->line = line, &self->place, source);
}

// A request may hold a file open too.
static bool is_overfull(const tbx_visitors *all) {
    const tbx_limits *limits = &all->host->hub->options.limits;
    return all->count > limits->clients + limits->sockets ||
           all->count + all->requests.all.count > all->descriptors;
}

void tbx_visitor_arrives(tbx_visitors *all, struct lws *socket, uint32_t ipv4) {
    const tbx_addresses *addresses = all->host->addresses;
    tbx_visitor *self =
        tbx_clone(&(tbx_visitor){.all = all, .socket = socket, .opened_at_ns = tbx_now_ns()}, sizeof *self);
    lws_set_opaque_user_data(socket, self);
    all->count++;
    // A proxy's connection carries the requests of many.
    go_to_end(self, &all->requests,
              tbx_is_trusted_proxy(addresses, ipv4) ? TBX_SPARED : tbx_source_at(addresses, ipv4));
    while (self->all && is_overfull(all)) {
        bool more_requests = all->requests.all.count > all->unseated.all.count;
        show_out(all, tbx_line_oldest(more_requests ? &all->requests : &all->unseated), TBX_REFUSED_SOCKETS);
    }
}

void tbx_visitor_asks(struct lws *socket) {
    tbx_visitor *self = tbx_visitor_of(socket);
    self->has_asked = true;
    if (self->all) go_to_end(self, self->line, self->place.source);
}

void tbx_visitor_stands(struct lws *socket, tbx_source source) {
    tbx_visitor *self = tbx_visitor_of(socket);
    if (self->all) go_to_end(self, &self->all->unseated, source);
}

void tbx_visitor_sits(struct lws *socket) {
    tbx_visitor *self = tbx_visitor_of(socket);
    tbx_line_leave(self->line, &self->place);
}

// The library does not say why it hangs up on a request's head. Unless the client went first, the head was
// either late, or too long or not HTTP.
void tbx_visitor_closes(struct lws *socket) {
    const tbx_visitor *self = tbx_visitor_of(socket);
    if (!self || !self->all || self->has_asked ||
        recv(lws_get_socket_fd(socket), &(char){0}, 1, MSG_PEEK) == 0)
        return;
    int64_t timeout_ns = self->all->host->hub->options.limits.header_timeout_s * TBX_SECOND_NS;
    bool was_late = tbx_now_ns() - self->opened_at_ns > timeout_ns * 9 / 10;
    count(self->all, was_late ? TBX_REFUSED_HEADER_TIMEOUT : TBX_REFUSED_BAD_HEADER);
}

void tbx_visitor_is_gone(struct lws *socket) {
    tbx_visitor *self = tbx_visitor_of(socket);
    if (!self) return;
    leave(self);
    lws_set_opaque_user_data(socket, NULL);
    free(self);
}
