#include "host/worker/tunnel.h"

enum { MAX_WAITING_BYTES = 256 << 10 }; // in either direction, in case a thread stalls

enum { MESSAGE_OVERHEAD = 40 }; // bytes counted for each message, so that empty ones are limited too

static void post(tbx_queue *queue, tbx_tunnel_message header, tbx_span bytes) {
    tbx_queue_push(queue, &(tbx_queue_item){&header, bytes.data, bytes.size});
}

static void reply(tbx_tunnel *tunnel, int type, uint64_t number, tbx_span bytes) {
    tunnel->end->has_replied = true; // set first, since posting RELEASED may free the tunnel
    post(tunnel->end->replies, (tbx_tunnel_message){type, tunnel, number}, bytes);
}

static void send_to_socket(tbx_link *link, tbx_channel channel, tbx_span message) {
    tbx_tunnel *tunnel = (tbx_tunnel *)link;
    if (channel == TBX_CHANNEL_CONTROL) {
        tunnel->backlog += message.size;
        reply(tunnel, TBX_TUNNEL_CONTROL, 0, message);
    } else if (tunnel->unsent < MAX_WAITING_BYTES) {
        tunnel->unsent += message.size;
        reply(tunnel, TBX_TUNNEL_SNAPSHOT, tunnel->end->batch, message);
    }
}

static size_t backlog_of(tbx_link *link) {
    return ((tbx_tunnel *)link)->backlog;
}

static void close_link(tbx_link *link) {
    ((tbx_tunnel *)link)->connection = NULL;
    reply((tbx_tunnel *)link, TBX_TUNNEL_CLOSE, 0, (tbx_span){0});
}

static void move_link(tbx_link *link, size_t worker, tbx_span ticket) {
    ((tbx_tunnel *)link)->connection = NULL;
    reply((tbx_tunnel *)link, TBX_TUNNEL_MOVE, worker, ticket);
}

tbx_tunnel *tbx_tunnel_open(tbx_tunnels *end, void *socket, tbx_source source, bool is_private) {
    tbx_link link = {send_to_socket, backlog_of, close_link, move_link, source, is_private};
    tbx_tunnel *tunnel = tbx_clone(&(tbx_tunnel){link, end, .socket = socket}, sizeof *tunnel);
    post(&end->inbox, (tbx_tunnel_message){TBX_TUNNEL_OPEN, tunnel}, (tbx_span){0});
    return tunnel;
}

static size_t cost_of(tbx_span message) {
    return MESSAGE_OVERHEAD + message.size;
}

bool tbx_tunnel_send(tbx_tunnel *tunnel, tbx_span message) {
    if (tunnel->unread > MAX_WAITING_BYTES) return false;
    tunnel->unread += cost_of(message);
    post(&tunnel->end->inbox, (tbx_tunnel_message){TBX_TUNNEL_DATA, tunnel}, message);
    return true;
}

void tbx_tunnel_close(tbx_tunnel *tunnel, bool deliberate) {
    tunnel->socket = NULL;
    post(&tunnel->end->inbox, (tbx_tunnel_message){TBX_TUNNEL_DISCONNECT, tunnel, deliberate}, (tbx_span){0});
}

static void handle_message(void *context, const tbx_queue_item *item) {
    const tbx_tunnel_message *message = item->header;
    tbx_span bytes = {item->payload, item->payload_size};
    tbx_server *server = ((tbx_tunnels *)context)->server;
    tbx_tunnel *tunnel = message->tunnel;
    if (message->type == TBX_TUNNEL_OPEN && server) {
        tunnel->connection = tbx_server_accept(server, &tunnel->link);
    } else if (message->type == TBX_TUNNEL_OPEN) {
        close_link(&tunnel->link);
    } else if (message->type == TBX_TUNNEL_DATA) {
        tunnel->unread -= cost_of(bytes);
        if (tunnel->connection) tbx_server_receive(server, tunnel->connection, bytes);
    } else {
        if (tunnel->connection) tbx_server_remove_connection(server, tunnel->connection, message->number);
        reply(tunnel, TBX_TUNNEL_RELEASED, 0, (tbx_span){0});
    }
}

void tbx_tunnels_receive(tbx_tunnels *end) {
    tbx_queue_read(&end->inbox, handle_message, end);
}

void tbx_tunnels_flush(tbx_tunnels *end) {
    end->batch++;
    if (end->has_replied && end->wakeup) uv_async_send(end->wakeup);
    end->has_replied = false;
}
