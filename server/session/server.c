#include "session/server.h"

#include "session/room.h"
#include "text/printable.h"

#include <stdarg.h>
#include <stdio.h>

tbx_server *tbx_server_new(tbx_hub *hub, size_t worker) {
    return tbx_clone(&(tbx_server){hub, &hub->options.limits, &hub->metrics[worker], worker},
                     sizeof(tbx_server));
}

void tbx_server_free(tbx_server *server) {
    while (server->rooms.count)
        tbx_room_close(server->rooms.items[server->rooms.count - 1], "shutdown", TBX_SHUTTING_DOWN);
    while (server->connections.count)
        tbx_disconnect(server, server->connections.items[0], "shutdown", TBX_SHUTTING_DOWN);
    tbx_snapshot_scratch_free(&server->scratch);
    free(server->handshakes.waiting.items);
    free(server->joins.waiting.items);
    free(server->arriving.items);
    free(server->rooms.items);
    free(server->connections.items);
    free(server);
}

void tbx_server_suspend(tbx_server *server) {
    while (server->rooms.count) tbx_room_suspend(server->rooms.items[server->rooms.count - 1]);
    while (server->connections.count)
        tbx_disconnect(server, server->connections.items[0], "timed_out", TBX_RESTARTING);
}

tbx_connection *tbx_server_accept(tbx_server *server, tbx_link *link) {
    tbx_connection *connection = tbx_alloc(1, sizeof *connection);
    *connection = (tbx_connection){.link = link,
                                   .index = server->connections.count,
                                   .opened_at = server->ticks,
                                   .heard_at = server->ticks,
                                   .is_private = link->is_private};
    TBX_PUSH(&server->connections, connection);
    int64_t maximum = server->limits->address_connections;
    if (!tbx_source_acquire(server->hub->sources, link->source, TBX_RESOURCE_CONNECTION, maximum)) {
        tbx_refuse(server, connection, TBX_REFUSED_ADDRESS_CONNECTIONS,
                   "past the limit of %lld connections from one address", (long long)maximum);
        return NULL;
    }
    connection->source = link->source;
    return connection;
}

void tbx_server_remove_connection(tbx_server *server, tbx_connection *connection, bool deliberate) {
    tbx_seat *seat = connection->seat;
    if (seat) tbx_seat_detach(seat);
    if (seat && deliberate) tbx_seat_quit(seat);
    tbx_source_release(server->hub->sources, connection->source, TBX_RESOURCE_CONNECTION);
    tbx_sealing_end(server, connection);
    tbx_join_queue_remove(server, connection);
    tbx_seating_cancel(server, connection);
    tbx_connection *last = server->connections.items[--server->connections.count];
    server->connections.items[last->index = connection->index] = last;
    free(connection);
}

bool tbx_connection_has_seat(const tbx_connection *connection) {
    return connection->seat != NULL;
}

int64_t tbx_connection_opened_at(const tbx_connection *connection) {
    return connection->opened_at;
}

void tbx_disconnect_with(tbx_server *server, tbx_connection *connection, const tbx_control *last_message) {
    tbx_send_control(connection->link, last_message);
    connection->link->close(connection->link);
    tbx_server_remove_connection(server, connection, false);
}

void tbx_disconnect(tbx_server *server, tbx_connection *connection, const char *code, const char *reason) {
    char shown[400];
    tbx_span_copy(shown, sizeof shown, tbx_span_of(reason));
    tbx_make_printable(shown);
    tbx_disconnect_with(server, connection,
                        &(tbx_control){TBX_MSG_BYE, .code = tbx_span_of(code), .reason = tbx_span_of(shown)});
}

void tbx_refuse(tbx_server *server, tbx_connection *connection, tbx_refusal refusal, const char *format,
                ...) {
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (!connection->seat)
        tbx_platform_log(&server->hub->options.platform, TBX_LOG_REFUSAL, "refused a client: %s", reason);
    tbx_metric_add(&server->metrics->refusals[refusal], 1);
    tbx_disconnect(server, connection, tbx_refusal_codes[refusal], reason);
}

void tbx_room_log(const tbx_room *room, tbx_log_topic topic, const char *format, ...) {
    char text[sizeof(tbx_error) + 64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const tbx_platform *platform = &room->server->hub->options.platform;
    platform->log(platform->context, topic, room->code, text);
}

static void time_out(tbx_server *server, tbx_connection *connection) {
    long long join_s = server->limits->join_timeout_s, silence_s = server->limits->silence_timeout_s;
    const tbx_seat *seat = connection->seat;
    if (!seat && !connection->seating &&
        server->ticks - connection->opened_at > join_s * server->hub->tick_rate) {
        tbx_refuse(server, connection, TBX_REFUSED_JOIN_TIMEOUT, "timed out: no join within %lld seconds",
                   join_s);
    } else if (seat && server->ticks - connection->heard_at > silence_s * server->hub->tick_rate) {
        tbx_room_log(seat->room, TBX_LOG_MATCH, "\"%s\" lost the connection", seat->name);
        tbx_refuse(server, connection, TBX_REFUSED_SILENCE, "timed out: nothing heard for %lld seconds",
                   silence_s);
    }
}

void tbx_server_tick(tbx_server *server) {
    // Backwards, because a connection may remove itself.
    if (++server->ticks % 8 == 0)
        for (size_t index = server->connections.count; index-- > 0;)
            time_out(server, server->connections.items[index]);
    tbx_handshakes_tick(server);
    tbx_join_queue_tick(server);
    tbx_schedule_rooms(server);
}

tbx_server_activity tbx_server_take_activity(tbx_server *server) {
    tbx_server_activity activity = server->activity;
    server->activity = (tbx_server_activity){0};
    return activity;
}
