#include "host/websocket.h"

#include "wire/control.h"

#include <netinet/tcp.h>
#include <string.h>

enum {
    UNSENT_BYTES = 1024,          // with this much waiting in the kernel, a socket is not writable
    SEND_BUFFER_BYTES = 64 << 10, // the kernel's, which also holds what is in flight
    MAX_CONTROL_BYTES = 1 << 20,
    FAREWELL_S = 3,
    CLOSED_TO_RESUME = 4000, // a page cannot drop a socket without closing it, so it says what it means
};

// Messages end to end, each after its size and the room that libwebsockets needs for a frame's head.
typedef struct {
    tbx_bytes bytes;
    size_t sent;
} queue;

typedef struct {
    tbx_link link; // first, so that the server's pointer is one to this
    tbx_websockets *all;
    struct lws *socket;
    tbx_connection *connection; // NULL once it is closing
    queue control, snapshots;
    uint64_t batch; // of `snapshots`
    size_t received;
    uint8_t message[TBX_MAX_PACKET + 1]; // one more, for the server to see that it is too long
} socket_link;

static size_t waiting_in(const queue *messages) {
    return messages->bytes.count - messages->sent;
}

static void enqueue(queue *messages, tbx_span message) {
    static const uint8_t head_room[LWS_PRE];
    TBX_ERASE(&messages->bytes, 0, messages->sent);
    messages->sent = 0;
    tbx_bytes_append(&messages->bytes, &message.size, sizeof message.size);
    tbx_bytes_append(&messages->bytes, head_room, sizeof head_room);
    tbx_bytes_append(&messages->bytes, message.data, message.size);
}

static bool write_next(queue *messages, struct lws *socket) {
    size_t size;
    uint8_t *next = messages->bytes.items + messages->sent;
    memcpy(&size, next, sizeof size);
    messages->sent += sizeof size + LWS_PRE + size;
    return lws_write(socket, next + sizeof size + LWS_PRE, size, LWS_WRITE_BINARY) >= 0;
}

static void send_message(tbx_link *link, tbx_channel channel, tbx_span message) {
    socket_link *self = (socket_link *)link;
    if (channel == TBX_CHANNEL_STREAM) {
        if (self->batch != self->all->batch) self->snapshots.sent = self->snapshots.bytes.count;
        self->batch = self->all->batch;
        enqueue(&self->snapshots, message);
    } else if (waiting_in(&self->control) < MAX_CONTROL_BYTES) {
        enqueue(&self->control, message);
    } else {
        lws_set_timeout(self->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
    }
    lws_callback_on_writable(self->socket);
}

static size_t backlog_of(tbx_link *link) {
    return waiting_in(&((socket_link *)link)->control);
}

static void close_link(tbx_link *link) {
    socket_link *self = (socket_link *)link;
    self->connection = NULL;
    self->snapshots.sent = self->snapshots.bytes.count;
    lws_set_timeout(self->socket, PENDING_TIMEOUT_USER_OK, FAREWELL_S);
    lws_callback_on_writable(self->socket);
}

static void hang_up(socket_link *self, bool deliberate) {
    if (self->connection) tbx_server_hang_up(self->all->server, self->connection, deliberate);
    self->connection = NULL;
}

static void turn_away(socket_link *self, const char *code, const char *reason) {
    uint8_t buffer[TBX_MAX_PACKET];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_control(&writer,
                      &(tbx_control){TBX_MSG_BYE, .code = tbx_span_of(code), .reason = tbx_span_of(reason)});
    hang_up(self, true);
    send_message(&self->link, TBX_CHANNEL_CONTROL, tbx_written(&writer));
    close_link(&self->link);
}

// Left alone, the kernel would queue megabytes of stale snapshots for a client that is slow to take them.
static void keep_kernel_queue_short(int fd) {
    setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){UNSENT_BYTES}, sizeof(int));
    setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &(int){SEND_BUFFER_BYTES}, sizeof(int));
}

static void admit(tbx_websockets *all, struct lws *socket) {
    socket_link *self = tbx_alloc(1, sizeof *self);
    *self = (socket_link){{send_message, backlog_of, close_link}, all, socket};
    lws_set_opaque_user_data(socket, self);
    keep_kernel_queue_short(lws_get_socket_fd(socket));
    all->count++;
    if (all->server)
        self->connection = tbx_server_accept(all->server, &self->link);
    else
        turn_away(self, "shutdown", "the server is shutting down");
}

// A message comes in pieces wherever TCP, a browser or a proxy has cut it.
static void take_piece(socket_link *self, tbx_span piece) {
    if (!self->connection) return;
    if (!lws_frame_is_binary(self->socket)) {
        turn_away(self, "bad_request", "messages are binary, not text");
        return;
    }
    size_t room = sizeof self->message - self->received, taken = piece.size < room ? piece.size : room;
    if (taken) memcpy(self->message + self->received, piece.data, taken);
    self->received += taken;
    if (taken < room && !lws_is_final_fragment(self->socket)) return;
    tbx_server_receive(self->all->server, self->connection, (tbx_span){self->message, self->received});
    self->received = 0;
}

// Not by failing the callback: on libuv, Debian's build then closes at once, with no close frame, and the
// reset that follows can destroy the goodbye before it is read.
static void begin_closing_handshake(struct lws *socket) {
    lws_close_reason(socket, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
    lws_set_timeout(socket, PENDING_TIMEOUT_CLOSE_SEND, LWS_TO_KILL_SYNC);
}

// Returns false if the socket has failed.
static bool write_what_fits(socket_link *self) {
    for (bool first = true; waiting_in(&self->control) || waiting_in(&self->snapshots); first = false) {
        if (!first && lws_send_pipe_choked(self->socket)) return lws_callback_on_writable(self->socket) >= 0;
        if (!write_next(waiting_in(&self->control) ? &self->control : &self->snapshots, self->socket))
            return false;
    }
    if (self->connection) return true;
    if (lws_partial_buffered(self->socket)) return lws_callback_on_writable(self->socket) >= 0;
    begin_closing_handshake(self->socket);
    return true;
}

static void release(socket_link *self) {
    hang_up(self, false);
    lws_set_opaque_user_data(self->socket, NULL);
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
    socket_link *self = lws_get_opaque_user_data(socket);
    if (!self) return 0;
    switch (reason) {
    case LWS_CALLBACK_RECEIVE: take_piece(self, bytes); return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE: return write_what_fits(self) ? 0 : -1;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE: hang_up(self, !means_to_resume(bytes)); return 0;
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY: release(self); return 0;
    default: return 0;
    }
}
