// Spreads joins over ticks. A join may start a match, which runs its rules and loads its level, so many joins
// in one tick would delay everyone who is playing.
#include "session/room.h"

static int64_t budget_ns(const tbx_server *server) {
    return 1000000000 / server->hub->tick_rate / 4;
}

static tbx_bytes dequeue(tbx_server *server, size_t index) {
    tbx_connection *connection = server->joins.waiting.items[index];
    tbx_bytes join = connection->waiting_join;
    connection->waiting_join = (tbx_bytes){0};
    TBX_ERASE(&server->joins.waiting, index, 1);
    return join;
}

static bool handle_oldest(tbx_server *server) {
    if (server->joins.waiting.count == 0) return false;
    tbx_connection *connection = server->joins.waiting.items[0];
    tbx_bytes bytes = dequeue(server, 0);
    tbx_control join;
    tbx_read_control((tbx_span){bytes.items, bytes.count}, &join);
    tbx_handle_join(server, connection, &join);
    free(bytes.items);
    return true;
}

static void handle_waiting(tbx_server *server) {
    while (server->joins.waiting.count + server->arriving.count > 0 &&
           server->joins.used_ns < budget_ns(server)) {
        int64_t began_ns = tbx_hub_steady_ns(server->hub);
        if (!tbx_seating_finish_one(server) && !handle_oldest(server)) return;
        int64_t spent_ns = tbx_hub_steady_ns(server->hub) - began_ns;
        server->joins.used_ns += spent_ns;
        server->activity.budgeted_ns += spent_ns;
    }
}

void tbx_join_queue_add(tbx_server *server, tbx_connection *connection, tbx_span join) {
    tbx_bytes_assign(&connection->waiting_join, join.data, join.size);
    TBX_PUSH(&server->joins.waiting, connection);
    handle_waiting(server);
}

void tbx_join_queue_remove(tbx_server *server, const tbx_connection *connection) {
    for (size_t index = 0; connection->waiting_join.items; index++)
        if (server->joins.waiting.items[index] == connection) free(dequeue(server, index).items);
}

void tbx_join_queue_tick(tbx_server *server) {
    // However long one join took, the next waits a second at most.
    int64_t most_ns = budget_ns(server) * server->hub->tick_rate;
    server->joins.used_ns = tbx_clamp(server->joins.used_ns - budget_ns(server), 0, most_ns);
    handle_waiting(server);
}
