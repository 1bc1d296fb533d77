// Players come and go for ever, and the server ends with the memory that it began with.
#include "net.h"

#include <malloc.h>
#include <string.h>
#include <unistd.h>

enum { AT_ONCE = 20, WARM_UP = 2000, VISITS = 100000 };

// AddressSanitizer's heap, where that stands in for the C library's.
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak)); // NOLINT

static size_t live_bytes(void) {
    if (__sanitizer_get_current_allocated_bytes) return __sanitizer_get_current_allocated_bytes();
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

typedef struct {
    tbx_link link; // first, so that the server's pointer is one to this
    tbx_connection *connection;
} visitor;

static void discard(tbx_link *link, tbx_channel channel, tbx_span message) {
    (void)link, (void)channel, (void)message;
}

static size_t no_backlog(tbx_link *link) {
    (void)link;
    return 0;
}

static void note_close(tbx_link *link) {
    ((visitor *)link)->connection = NULL;
}

static void say(net *sim, visitor *self, tbx_control message) {
    uint8_t buffer[TBX_MAX_PACKET];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_control(&writer, &message);
    tbx_server_receive(sim->server, self->connection, tbx_written(&writer));
}

// Each from an address of its own, and a few to a private match.
static void arrive(net *sim, visitor *self, int number) {
    *self = (visitor){{discard, no_backlog, note_close,
                       .source = tbx_source_of(sim->hub->sources, &number, sizeof number)}};
    self->connection = tbx_server_accept(sim->server, &self->link);
    say(sim, self,
        (tbx_control){TBX_MSG_JOIN, .version = TBX_PROTOCOL_VERSION, .create = number % 100 == 99});
    check(sim, self->connection && self->connection->seat);
}

// By asking, by hanging up, by being expelled, or by vanishing, which keeps the seat for a while.
static void depart(net *sim, visitor *self) {
    int64_t way = tbx_random_between(&sim->random, 0, 99);
    if (way < 40)
        say(sim, self, (tbx_control){TBX_MSG_LEAVE});
    else if (way < 60)
        tbx_server_receive(sim->server, self->connection, tbx_span_of("junk"));
    else
        tbx_server_remove_connection(sim->server, self->connection, way < 98);
}

static void churn(net *sim, int visits) {
    visitor visitors[AT_ONCE];
    for (int number = 0; number < visits; number += AT_ONCE) {
        for (int index = 0; index < AT_ONCE; index++) arrive(sim, &visitors[index], number + index);
        net_run(sim, 1 / sim->tick_rate);
        for (int index = 0; index < AT_ONCE; index++) depart(sim, &visitors[index]);
    }
}

static size_t bytes_at_rest(net *sim, size_t matches) {
    check_until(sim, sim->server->rooms.count == matches,
                320); // a private match waits 300 s for its lone host
    net_run(sim, 2);
    return live_bytes();
}

static const char GAME[] = "return { world = { w = 999, h = 999 }, round = { countdown = 0 },"
                           "players = { max = 64, grace = 0.5 }, kinds = { player = { w = 9, h = 9 } } }";

TEST(a_hundred_thousand_visits_leave_nothing_behind) {
    net *sim = net_open(GAME, 1, 0);
    peer *resident = net_join(sim, NULL, (tbx_network_conditions){0}); // so that one match sees most of them
    net_settle(sim);
    churn(sim, WARM_UP);
    size_t before = bytes_at_rest(sim, 1);
    churn(sim, VISITS);
    size_t after = bytes_at_rest(sim, 1);
    print_message("%zu live bytes before, and %zu after\n", before, after);
    assert_int_equal(tbx_client_status(resident->client), TBX_CONNECTED);
    assert_int_equal(tbx_metric_read(&sim->hub->metrics->joins), 1 + WARM_UP + VISITS);
    // An array may have doubled once more. A byte left by each visit would be twice this.
    assert_in_range(after, 1, before + VISITS / 2);
    net_close(sim);
}

int main(int argc, char **argv) {
    (void)argc;
    // mallinfo2 counts the freed blocks in glibc's per-thread cache as in use, and that cache slowly fills
    // with up to 240 KB. It can only be turned off before a program starts.
    static const char no_cache[] = "glibc.malloc.tcache_count=0";
    const char *tunables = getenv("GLIBC_TUNABLES");
    if (!tunables || strcmp(tunables, no_cache) != 0) {
        setenv("GLIBC_TUNABLES", no_cache, 1);
        return execv("/proc/self/exe", argv);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_hundred_thousand_visits_leave_nothing_behind)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
