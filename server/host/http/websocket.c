#include "host/http/websocket.h"

#include "host/http/connections.h"
#include "host/http/request_origin.h"
#include "wire/control.h"

#include <netinet/tcp.h>
#include <string.h>

enum {
    UNSENT_BYTES = 1024,          // with this much waiting in the kernel, a socket is not writable
    SEND_BUFFER_BYTES = 64 << 10, // the kernel's, which also holds what is in flight
    CLOSE_TIMEOUT_S = 3,
    CLOSED_TO_RESUME = 4000, // the close code of a page that intends to resume
};

// Messages waiting to be written. Each is preceded by its size, and by the room that libwebsockets needs for
// a frame header.
typedef struct {
    tbx_bytes bytes;
    size_t sent;
} send_buffer;

typedef struct {
    tbx_websockets *all;
    struct lws *socket;
    tbx_tunnel *tunnel; // NULL once it is closing
    send_buffer control, snapshots;
    uint64_t batch; // of `snapshots`
    size_t received;
    uint8_t message[TBX_MAX_PACKET + 1]; // the extra byte shows that a message is too long
} socket_link;

static tbx_metrics *metrics_of(const socket_link *self) {
    return tbx_hub_main_metrics(self->all->hub);
}

static size_t waiting_in(const send_buffer *messages) {
    return messages->bytes.count - messages->sent;
}

static void enqueue(send_buffer *messages, tbx_span message) {
    static const uint8_t head_room[LWS_PRE];
    TBX_ERASE(&messages->bytes, 0, messages->sent);
    messages->sent = 0;
    tbx_bytes_append(&messages->bytes, &message.size, sizeof message.size);
    tbx_bytes_append(&messages->bytes, head_room, sizeof head_room);
    tbx_bytes_append(&messages->bytes, message.data, message.size);
}

static bool write_next(socket_link *self, send_buffer *messages) {
    size_t size;
    uint8_t *next = messages->bytes.items + messages->sent;
    memcpy(&size, next, sizeof size);
    messages->sent += sizeof size + LWS_PRE + size;
    if (messages == &self->control && self->tunnel) self->tunnel->backlog -= size;
    tbx_metric_add(&metrics_of(self)->sent_bytes, (int64_t)size);
    return lws_write(self->socket, next + sizeof size + LWS_PRE, size, LWS_WRITE_BINARY) >= 0;
}

static void queue_control(socket_link *self, tbx_span message) {
    if ((int64_t)waiting_in(&self->control) < self->all->hub->options.limits.queued_bytes) {
        enqueue(&self->control, message);
    } else {
        tbx_metric_add(&metrics_of(self)->refusals[TBX_REFUSED_QUEUED], 1);
        lws_set_timeout(self->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
    }
    lws_callback_on_writable(self->socket);
}

static void queue_snapshot(socket_link *self, uint64_t batch, tbx_span message) {
    if (self->batch != batch) self->snapshots.sent = self->snapshots.bytes.count;
    self->batch = batch;
    enqueue(&self->snapshots, message);
    lws_callback_on_writable(self->socket);
}

static void close_tunnel(socket_link *self, bool deliberate) {
    if (self->tunnel) tbx_tunnel_close(self->tunnel, deliberate);
    self->tunnel = NULL;
}

// Also called when the client closes first, because libwebsockets would wait with no time-out for it to read
// the reply.
static void begin_close(socket_link *self, bool deliberate) {
    if (self->tunnel) tbx_http_connection_set_unseated(self->socket, self->tunnel->link.source);
    close_tunnel(self, deliberate);
    self->snapshots.sent = self->snapshots.bytes.count;
    lws_set_timeout(self->socket, PENDING_TIMEOUT_USER_OK, CLOSE_TIMEOUT_S);
    lws_callback_on_writable(self->socket);
}

static void refuse(socket_link *self, tbx_refusal refusal, const char *reason) {
    uint8_t buffer[TBX_MAX_PACKET];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_control(&writer, &(tbx_control){TBX_MSG_BYE, .code = tbx_span_of(tbx_refusal_codes[refusal]),
                                              .reason = tbx_span_of(reason)});
    tbx_metric_add(&metrics_of(self)->refusals[refusal], 1);
    queue_control(self, tbx_written(&writer));
    begin_close(self, true);
}

static void open_tunnel(socket_link *self, size_t worker, tbx_source source, bool is_private) {
    self->tunnel = tbx_tunnel_open(tbx_worker_tunnels(self->all->workers[worker]), self, source, is_private);
}

// Moves the WebSocket to another worker, and joins there with the ticket, as a redirected UDP client would.
static void move(socket_link *self, size_t worker, tbx_span ticket) {
    tbx_link old = self->tunnel->link;
    size_t backlog = self->tunnel->backlog;
    close_tunnel(self, false);
    open_tunnel(self, worker, old.source, old.is_private);
    self->tunnel->backlog += backlog;
    uint8_t buffer[TBX_MAX_PACKET];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_control(&writer,
                      &(tbx_control){TBX_MSG_JOIN, .version = TBX_PROTOCOL_VERSION, .ticket = ticket});
    tbx_tunnel_send(self->tunnel, tbx_written(&writer));
}

static void read_reply(void *context, const tbx_queue_item *item) {
    const tbx_tunnel_message *message = item->header;
    tbx_span bytes = {item->payload, item->payload_size};
    (void)context;
    tbx_tunnel *tunnel = message->tunnel;
    socket_link *self = tunnel->socket;
    if (message->type == TBX_TUNNEL_RELEASED) free(tunnel);
    if (!self) return;
    switch (message->type) {
    case TBX_TUNNEL_CONTROL: queue_control(self, bytes); break;
    case TBX_TUNNEL_CLOSE: begin_close(self, true); break;
    case TBX_TUNNEL_MOVE: move(self, message->number, bytes); break;
    case TBX_TUNNEL_SNAPSHOT:
        tbx_http_connection_set_seated(self->socket);
        self->tunnel->unsent -= bytes.size;
        queue_snapshot(self, message->number, bytes);
        break;
    default: break;
    }
}

static void read_replies(uv_async_t *wakeup) {
    tbx_queue_read(&((tbx_websockets *)wakeup->data)->replies, read_reply, NULL);
}

void tbx_websockets_open(tbx_websockets *all, uv_loop_t *loop) {
    tbx_tunnel_queue_init(&all->replies);
    uv_async_init(loop, &all->wakeup, read_replies);
    all->wakeup.data = all;
}

void tbx_websockets_close(tbx_websockets *all) {
    uv_close((uv_handle_t *)&all->wakeup, NULL);
}

void tbx_websockets_free(tbx_websockets *all) {
    for (size_t index = 0; index < all->hub->options.workers && all->workers[index]; index++)
        tbx_tunnels_receive(tbx_worker_tunnels(all->workers[index]));
    read_replies(&all->wakeup);
    tbx_queue_free(&all->replies);
}

// Left alone, the kernel would queue megabytes of stale snapshots for a client that is slow to take them.
static void keep_kernel_queue_short(int fd) {
    setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){UNSENT_BYTES}, sizeof(int));
    setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &(int){SEND_BUFFER_BYTES}, sizeof(int));
}

static void admit(tbx_websockets *all, struct lws *socket) {
    socket_link *self = tbx_alloc(1, sizeof *self);
    *self = (socket_link){all, socket};
    tbx_http_connection_of(socket)->websocket = self;
    keep_kernel_queue_short(lws_get_socket_fd(socket));
    all->count++;
    tbx_request_origin origin = tbx_request_origin_of(all->addresses, socket);
    if (origin.is_misconfigured && !all->has_warned_of_proxy)
        tbx_log_write(all->log, TBX_LOG_WARNING,
                      "a WebSocket came through a proxy that --trusted-proxy does not name: its clients "
                      "count as that one address, and as unencrypted");
    all->has_warned_of_proxy |= origin.is_misconfigured;
    tbx_http_connection_set_unseated(socket, origin.source);
    if (all->is_stopping)
        refuse(self, TBX_REFUSED_DRAINING, TBX_SHUTTING_DOWN);
    else
        open_tunnel(self, 0, origin.source, origin.is_private);
}

// A message comes in pieces wherever TCP, a browser or a proxy has cut it.
static void receive_fragment(socket_link *self, tbx_span piece) {
    if (!self->tunnel) return;
    tbx_metric_add(&metrics_of(self)->received_bytes, (int64_t)piece.size);
    if (!lws_frame_is_binary(self->socket)) {
        refuse(self, TBX_REFUSED_MALFORMED, "messages are binary, not text");
        return;
    }
    size_t room = sizeof self->message - self->received, taken = piece.size < room ? piece.size : room;
    if (taken) memcpy(self->message + self->received, piece.data, taken);
    self->received += taken;
    if (taken < room && !lws_is_final_fragment(self->socket)) return;
    if (!tbx_tunnel_send(self->tunnel, (tbx_span){self->message, self->received}))
        refuse(self, TBX_REFUSED_MESSAGE_RATE, "more messages came than the server could read");
    self->received = 0;
}

// Failing the callback would not do: on libuv, Debian's build then closes at once with no close frame, and
// the TCP reset that follows can discard the `bye` before the client reads it.
static void begin_closing_handshake(struct lws *socket) {
    lws_close_reason(socket, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
    lws_set_timeout(socket, PENDING_TIMEOUT_CLOSE_SEND, LWS_TO_KILL_SYNC);
}

// Returns false if the socket has failed.
static bool write_what_fits(socket_link *self) {
    for (bool first = true; waiting_in(&self->control) || waiting_in(&self->snapshots); first = false) {
        if (!first && lws_send_pipe_choked(self->socket)) return lws_callback_on_writable(self->socket) >= 0;
        if (!write_next(self, waiting_in(&self->control) ? &self->control : &self->snapshots)) return false;
    }
    if (self->tunnel) return true;
    if (lws_partial_buffered(self->socket)) return lws_callback_on_writable(self->socket) >= 0;
    begin_closing_handshake(self->socket);
    return true;
}

static void release(socket_link *self) {
    close_tunnel(self, false);
    tbx_http_connection_of(self->socket)->websocket = NULL;
    self->all->count--;
    free(self->control.bytes.items);
    free(self->snapshots.bytes.items);
    free(self);
}

static bool means_to_resume(tbx_span closing) {
    return closing.size >= 2 && (closing.data[0] << 8 | closing.data[1]) == CLOSED_TO_RESUME;
}

int tbx_websocket_handle(tbx_websockets *all, struct lws *socket, enum lws_callback_reasons reason,
                         tbx_span bytes) {
    if (reason == LWS_CALLBACK_ESTABLISHED) admit(all, socket);
    socket_link *self = tbx_http_connection_of(socket) ? tbx_http_connection_of(socket)->websocket : NULL;
    if (!self) return 0;
    switch (reason) {
    case LWS_CALLBACK_RECEIVE: receive_fragment(self, bytes); return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE: return write_what_fits(self) ? 0 : -1;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE: begin_close(self, !means_to_resume(bytes)); return 0;
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY: release(self); return 0;
    default: return 0;
    }
}
