#include "session/server.h"

#include "game/words.h"
#include "session/room.h"

#include <stdarg.h>
#include <stdio.h>

enum { JOIN_WITHIN_S = 10, SILENT_FOR_S = 5 };

static tbx_edition *edition_of(tbx_game *game) {
    tbx_edition *edition = tbx_clone(&(tbx_edition){*game, 1}, sizeof *edition);
    *game = (tbx_game){0};
    return edition;
}

tbx_server *tbx_server_new(tbx_game *game, const tbx_server_options *options) {
    return tbx_clone(&(tbx_server){*options, edition_of(game)}, sizeof(tbx_server));
}

bool tbx_server_reload(tbx_server *server, tbx_game *game, tbx_error *error) {
    if (tbx_tick_rate(game) != tbx_tick_rate(&server->edition->game))
        return TBX_FAIL(error, "%s: tick_rate: a change needs a restart, since all matches tick together",
                        game->file);
    tbx_edition_release(server->edition);
    server->edition = edition_of(game);
    return true;
}

void tbx_server_free(tbx_server *server) {
    const char *reason = "the server is shutting down";
    while (server->rooms.count)
        tbx_room_close(server->rooms.items[server->rooms.count - 1], "shutdown", reason);
    while (server->connections.count)
        tbx_say_bye(server, server->connections.items[0], "shutdown", "%s", reason);
    tbx_edition_release(server->edition);
    tbx_feed_scratch_free(&server->scratch);
    free(server->rooms.items);
    free(server->connections.items);
    free(server);
}

tbx_connection *tbx_server_accept(tbx_server *server, tbx_link *link) {
    tbx_connection fresh = {link, NULL,         server->connections.count, server->ticks, server->ticks,
                            0,    server->ticks};
    tbx_connection *connection = tbx_clone(&fresh, sizeof fresh);
    TBX_PUSH(&server->connections, connection);
    return connection;
}

void tbx_server_hang_up(tbx_server *server, tbx_connection *connection, bool deliberate) {
    tbx_seat *seat = connection->seat;
    if (seat) tbx_seat_detach(seat);
    if (seat && deliberate) tbx_seat_leave(seat, "left");
    tbx_connection *last = server->connections.items[--server->connections.count];
    server->connections.items[last->index = connection->index] = last;
    free(connection);
}

void tbx_say_bye(tbx_server *server, tbx_connection *connection, const char *code, const char *format, ...) {
    char text[1024], reason[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tbx_span_copy(reason, sizeof reason, tbx_span_of(text));
    tbx_make_printable(reason);
    tbx_link *link = connection->link;
    tbx_send_control(link,
                     &(tbx_control){TBX_MSG_BYE, .code = tbx_span_of(code), .reason = tbx_span_of(reason)});
    tbx_server_hang_up(server, connection, false);
    link->close(link);
}

void tbx_room_log(const tbx_room *room, const char *format, ...) {
    char text[sizeof(tbx_error) + 64];
    int head = snprintf(text, sizeof text, "match %s: ", room->code);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + head, sizeof text - head, format, arguments);
    va_end(arguments);
    room->server->options.log(room->server->options.context, text);
}

static void drop_silent(tbx_server *server, tbx_connection *connection) {
    tbx_room_log(connection->seat->room, "\"%s\" lost the connection", connection->seat->name);
    tbx_say_bye(server, connection, "timed_out", "timed out: nothing heard for %d seconds", SILENT_FOR_S);
}

static void time_out_connections(tbx_server *server) {
    int64_t second = server->edition->game.settings.tick_rate;
    for (size_t index = server->connections.count; index-- > 0;) {
        tbx_connection *connection = server->connections.items[index];
        if (!connection->seat && server->ticks - connection->opened_at > JOIN_WITHIN_S * second)
            tbx_say_bye(server, connection, "timed_out", "timed out: no join within %d seconds",
                        JOIN_WITHIN_S);
        else if (connection->seat && server->ticks - connection->heard_at > SILENT_FOR_S * second)
            drop_silent(server, connection);
    }
}

void tbx_server_tick(tbx_server *server) {
    if (++server->ticks % 8 == 0) time_out_connections(server);
    // From the end, since a room may close itself.
    for (size_t index = server->rooms.count; index-- > 0;) tbx_room_tick(server->rooms.items[index]);
}
