#include "host/tunnel.h"

enum { MAX_WAITING_BYTES = 256 << 10 }; // in either direction, for a thread that has stalled

static void reply(tbx_tunnel *tunnel, int type, uint64_t number, tbx_span bytes) {
    tunnel->end->has_replied = true; // first: once its last letter is posted, the tunnel may be gone
    tbx_mailbox_post(tunnel->end->replies, &(tbx_letter){type, tunnel, number, bytes});
}

static void send_down(tbx_link *link, tbx_channel channel, tbx_span message) {
    tbx_tunnel *tunnel = (tbx_tunnel *)link;
    if (channel == TBX_CHANNEL_CONTROL) {
        tunnel->backlog += message.size;
        reply(tunnel, TBX_LETTER_CONTROL, 0, message);
    } else if (tunnel->unsent < MAX_WAITING_BYTES) {
        tunnel->unsent += message.size;
        reply(tunnel, TBX_LETTER_SNAPSHOT, tunnel->end->batch, message);
    }
}

static size_t backlog_of(tbx_link *link) {
    return ((tbx_tunnel *)link)->backlog;
}

static void close_link(tbx_link *link) {
    ((tbx_tunnel *)link)->connection = NULL;
    reply((tbx_tunnel *)link, TBX_LETTER_CLOSE, 0, (tbx_span){0});
}

static void move_link(tbx_link *link, size_t worker, tbx_span ticket) {
    ((tbx_tunnel *)link)->connection = NULL;
    reply((tbx_tunnel *)link, TBX_LETTER_MOVE, worker, ticket);
}

tbx_tunnel *tbx_tunnel_open(tbx_tunnels *end, void *socket, tbx_source source, bool is_private) {
    tbx_link link = {send_down, backlog_of, close_link, move_link, source, is_private};
    tbx_tunnel *tunnel = tbx_clone(&(tbx_tunnel){link, end, .socket = socket}, sizeof *tunnel);
    tbx_mailbox_post(&end->inbox, &(tbx_letter){TBX_LETTER_OPEN, tunnel});
    return tunnel;
}

// An empty message costs a letter too.
static size_t weight_of(tbx_span message) {
    return sizeof(tbx_letter) + message.size;
}

bool tbx_tunnel_send(tbx_tunnel *tunnel, tbx_span message) {
    if (tunnel->unread > MAX_WAITING_BYTES) return false;
    tunnel->unread += weight_of(message);
    tbx_mailbox_post(&tunnel->end->inbox, &(tbx_letter){TBX_LETTER_MESSAGE, tunnel, 0, message});
    return true;
}

void tbx_tunnel_hang_up(tbx_tunnel *tunnel, bool deliberate) {
    tunnel->socket = NULL;
    tbx_mailbox_post(&tunnel->end->inbox, &(tbx_letter){TBX_LETTER_HANG_UP, tunnel, deliberate});
}

static void read_letter(void *context, const tbx_letter *letter) {
    tbx_server *server = ((tbx_tunnels *)context)->server;
    tbx_tunnel *tunnel = letter->subject;
    if (letter->type == TBX_LETTER_OPEN && server) {
        tunnel->connection = tbx_server_accept(server, &tunnel->link);
    } else if (letter->type == TBX_LETTER_OPEN) {
        close_link(&tunnel->link);
    } else if (letter->type == TBX_LETTER_MESSAGE) {
        tunnel->unread -= weight_of(letter->bytes);
        if (tunnel->connection) tbx_server_receive(server, tunnel->connection, letter->bytes);
    } else {
        if (tunnel->connection) tbx_server_hang_up(server, tunnel->connection, letter->number);
        reply(tunnel, TBX_LETTER_RELEASED, 0, (tbx_span){0});
    }
}

void tbx_tunnels_drain(tbx_tunnels *end) {
    tbx_mailbox_read(&end->inbox, read_letter, end);
}

void tbx_tunnels_flush(tbx_tunnels *end) {
    end->batch++;
    if (end->has_replied && end->bell) uv_async_send(end->bell);
    end->has_replied = false;
}
