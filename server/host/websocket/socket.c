#include "host/websocket/socket.h"

#include "host/system/schedule.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <wslay/wslay.h>

enum {
    UNSENT_BYTES = 1024,          // with this much waiting in the kernel, a socket is not writable
    SEND_BUFFER_BYTES = 64 << 10, // the kernel's, which also holds what is in flight
    CLOSE_TIMEOUT_S = 3,
    CLOSED_TO_RESUME = 4000, // the close code of a page that intends to resume
    SPARE_FRAMES_A_SECOND = 2000,
};

static void queue_message(tbx_socket *self, tbx_span message) {
    wslay_event_queue_msg(self->framing,
                          &(struct wslay_event_msg){WSLAY_BINARY_FRAME, message.data, message.size});
    wslay_event_send(self->framing);
    tbx_metric_add(&self->owner->metrics->sent_bytes, (int64_t)message.size);
}

static void send_message(tbx_link *link, tbx_channel channel, tbx_span message) {
    tbx_socket *self = (tbx_socket *)link;
    if (channel == TBX_CHANNEL_STREAM) tbx_eviction_queue_remove(&self->owner->unseated, &self->entry);
    queue_message(self, message);
}

static size_t backlog_of(tbx_link *link) {
    return ((tbx_socket *)link)->unsent.count;
}

// The socket stays open until the client closes it too. Otherwise a reset could discard the last message.
static void close_link(tbx_link *link) {
    tbx_socket *self = (tbx_socket *)link;
    self->connection = NULL;
    if (self->state == TBX_SOCKET_DEAD) return;
    self->state = TBX_SOCKET_CLOSING;
    self->close_by_ns = self->owner->now_ns + CLOSE_TIMEOUT_S * TBX_SECOND_NS;
    if (!self->entry.is_queued) tbx_eviction_queue_add(&self->owner->unseated, &self->entry, link->source);
    wslay_event_queue_close(self->framing, WSLAY_CODE_NORMAL_CLOSURE, NULL, 0);
    wslay_event_send(self->framing);
}

static void move_link(tbx_link *link, size_t worker, tbx_span ticket) {
    tbx_socket *self = (tbx_socket *)link;
    self->connection = NULL;
    if (self->state == TBX_SOCKET_DEAD) return;
    self->state = TBX_SOCKET_MOVING;
    self->next_worker = worker;
    memcpy(self->ticket, ticket.data, sizeof self->ticket);
}

static void refuse(tbx_socket *self, tbx_refusal refusal, const char *reason) {
    if (self->connection) tbx_refuse_and_unseat(self->owner->server, self->connection, refusal, reason);
}

// One read a tick bounds what a client can make its worker parse.
static ssize_t read_bytes(wslay_event_context_ptr framing, uint8_t *bytes, size_t room, int flags,
                          void *context) {
    (void)flags;
    tbx_socket *self = context;
    ssize_t size = tbx_min((int64_t)room, (int64_t)self->early.count);
    if (size > 0) {
        memcpy(bytes, self->early.items, (size_t)size);
        TBX_ERASE(&self->early, 0, (size_t)size);
    } else if (self->is_readable) {
        size = recv(self->descriptor, bytes, room, MSG_DONTWAIT);
        if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) self->state = TBX_SOCKET_DEAD;
    }
    self->is_readable = false;
    if (size <= 0) wslay_event_set_error(framing, WSLAY_ERR_WOULDBLOCK);
    return size > 0 ? size : -1;
}

static ssize_t write_bytes(wslay_event_context_ptr framing, const uint8_t *bytes, size_t size, int flags,
                           void *context) {
    (void)framing, (void)flags;
    tbx_socket *self = context;
    if ((int64_t)self->unsent.count < self->owner->limits->queued_bytes) {
        tbx_bytes_append(&self->unsent, bytes, size);
    } else if (self->state != TBX_SOCKET_DEAD) {
        tbx_metric_add(&self->owner->metrics->refusals[TBX_REFUSED_QUEUED], 1);
        self->state = TBX_SOCKET_DEAD;
    }
    return (ssize_t)size;
}

// Frames are limited as well as messages, since pings and empty fragments cost time too.
static void begin_frame(wslay_event_context_ptr framing,
                        const struct wslay_event_on_frame_recv_start_arg *frame, void *context) {
    (void)framing;
    tbx_socket *self = context;
    tbx_socket_owner *owner = self->owner;
    int64_t a_second = owner->limits->input_rate + owner->limits->message_rate + SPARE_FRAMES_A_SECOND;
    owner->frames++;
    self->is_in_data_frame = !wslay_is_ctrl_frame(frame->opcode);
    if (frame->opcode == WSLAY_TEXT_FRAME)
        refuse(self, TBX_REFUSED_MALFORMED, "messages are binary, not text");
    if (!tbx_rate_limiter_take(&self->frame_limiter, (tbx_rate){TBX_SECOND_NS / a_second, 2 * TBX_SECOND_NS},
                               owner->now_ns))
        refuse(self, TBX_REFUSED_MESSAGE_RATE, "more messages came than the server could read");
}

static void deliver(tbx_socket *self) {
    tbx_metric_add(&self->owner->metrics->received_bytes, (int64_t)self->received);
    if (self->connection)
        tbx_server_receive(self->owner->server, self->connection, (tbx_span){self->message, self->received});
    self->received = 0;
}

// A message comes in pieces wherever TCP, a browser or a proxy has cut it.
static void take_piece(wslay_event_context_ptr framing,
                       const struct wslay_event_on_frame_recv_chunk_arg *piece, void *context) {
    (void)framing;
    tbx_socket *self = context;
    if (!self->is_in_data_frame || piece->data_length == 0) return;
    size_t size =
        (size_t)tbx_min((int64_t)piece->data_length, (int64_t)(sizeof self->message - self->received));
    memcpy(self->message + self->received, piece->data, size);
    self->received += size;
    if (self->received == sizeof self->message) deliver(self);
}

static void end_message(wslay_event_context_ptr framing, const struct wslay_event_on_msg_recv_arg *message,
                        void *context) {
    (void)framing;
    if (message->opcode == WSLAY_BINARY_FRAME) deliver(context);
}

tbx_socket *tbx_socket_new(int descriptor, tbx_span early, tbx_source source, bool is_private) {
    static const struct wslay_event_callbacks callbacks = {read_bytes, write_bytes, NULL,       begin_frame,
                                                           take_piece, NULL,        end_message};
    tbx_socket *self = tbx_alloc(1, sizeof *self);
    self->link =
        (tbx_link){send_message, backlog_of, close_link, move_link, source, is_private, .is_reliable = true};
    self->descriptor = descriptor;
    tbx_bytes_append(&self->early, early.data, early.size);
    if (wslay_event_context_server_init(&self->framing, &callbacks, self) != 0) abort();
    wslay_event_config_set_no_buffering(self->framing, 1);
    // Left alone, the kernel would queue megabytes of stale snapshots for a client that is slow to take them.
    setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){UNSENT_BYTES}, sizeof(int));
    setsockopt(descriptor, SOL_SOCKET, SO_SNDBUF, &(int){SEND_BUFFER_BYTES}, sizeof(int));
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return self;
}

void tbx_socket_free(tbx_socket *self) {
    if (self->connection) tbx_server_remove_connection(self->owner->server, self->connection, false);
    close(self->descriptor);
    wslay_event_context_free(self->framing);
    free(self->early.items);
    free(self->unsent.items);
    free(self);
}

void tbx_socket_adopt(tbx_socket *self, tbx_socket_owner *owner) {
    bool has_ticket = self->state == TBX_SOCKET_MOVING;
    self->state = TBX_SOCKET_OPEN;
    self->owner = owner;
    tbx_eviction_queue_add(&owner->unseated, &self->entry, self->link.source);
    if (!owner->server) {
        tbx_metric_add(&owner->metrics->refusals[TBX_REFUSED_DRAINING], 1);
        tbx_send_control(&self->link, &(tbx_control){TBX_MSG_BYE, .code = tbx_span_of("shutdown"),
                                                     .reason = tbx_span_of(TBX_SHUTTING_DOWN)});
        close_link(&self->link);
    } else if ((self->connection = tbx_server_accept(owner->server, &self->link)) && has_ticket) {
        uint8_t buffer[TBX_MAX_PACKET];
        tbx_writer writer = TBX_WRITER(buffer);
        tbx_write_control(&writer, &(tbx_control){TBX_MSG_JOIN, .version = TBX_PROTOCOL_VERSION,
                                                  .ticket = {self->ticket, sizeof self->ticket}});
        tbx_server_receive(owner->server, self->connection, tbx_written(&writer));
    }
}

static void discard_input(tbx_socket *self) {
    uint8_t bytes[4096];
    read_bytes(self->framing, bytes, sizeof bytes, 0, self);
    if (self->owner->now_ns >= self->close_by_ns) self->state = TBX_SOCKET_DEAD;
}

void tbx_socket_receive(tbx_socket *self, int events) {
    self->is_readable = events & (POLLIN | POLLHUP | POLLERR);
    self->link.is_congested = !(events & POLLOUT) || self->unsent.count > 0;
    if (self->state == TBX_SOCKET_CLOSING) discard_input(self);
    if (self->state != TBX_SOCKET_OPEN || !(self->is_readable || self->early.count)) return;
    bool is_sound = wslay_event_recv(self->framing) == 0;
    wslay_event_send(self->framing); // pongs
    if (!self->connection || (is_sound && wslay_event_get_read_enabled(self->framing))) return;
    bool has_left = wslay_event_get_close_received(self->framing) &&
                    wslay_event_get_status_code_received(self->framing) != CLOSED_TO_RESUME;
    tbx_server_remove_connection(self->owner->server, self->connection, has_left);
    close_link(&self->link);
}

void tbx_socket_flush(tbx_socket *self) {
    if (self->unsent.count == 0 || self->state == TBX_SOCKET_DEAD) return;
    ssize_t size =
        send(self->descriptor, self->unsent.items, self->unsent.count, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (size < 0 && errno != EAGAIN && errno != EINTR) self->state = TBX_SOCKET_DEAD;
    if (size > 0) TBX_ERASE(&self->unsent, 0, (size_t)size);
    if (self->state == TBX_SOCKET_CLOSING && self->unsent.count == 0) shutdown(self->descriptor, SHUT_WR);
}
