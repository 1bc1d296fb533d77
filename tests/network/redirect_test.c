// How a client follows redirects, against a server that says what each test tells it to.
#include "net.h"

#include <string.h>

static struct {
    tbx_transport transport;
    tbx_control answer; // to every message
    uint8_t said[TBX_MAX_PACKET], heard[TBX_MAX_PACKET];
    size_t heard_size;
    int opens;
    enum { QUIET, LINKING, ANSWERING } next;
} far;

static double stopped_clock(tbx_transport *transport __attribute__((unused))) {
    return 0;
}

static void open_link(tbx_transport *transport __attribute__((unused))) {
    far.opens++;
    far.next = LINKING;
}

static void close_link(tbx_transport *transport __attribute__((unused)), bool tell __attribute__((unused))) {
    far.next = QUIET;
}

static void hear(tbx_transport *transport __attribute__((unused)), tbx_channel channel, tbx_span message) {
    assert_int_equal(channel, TBX_CHANNEL_CONTROL);
    memcpy(far.heard, message.data, far.heard_size = message.size);
    far.next = ANSWERING;
}

static bool say(tbx_transport *transport __attribute__((unused)), tbx_arrival *arrival) {
    if (far.next == QUIET) return false;
    tbx_writer writer = TBX_WRITER(far.said);
    tbx_write_control(&writer, &far.answer);
    *arrival = (tbx_arrival){far.next == LINKING ? TBX_ARRIVAL_LINKED : TBX_ARRIVAL_MESSAGE,
                             .bytes = tbx_written(&writer)};
    far.next = QUIET;
    return true;
}

static void do_nothing(tbx_transport *transport __attribute__((unused))) {
}

// Gives how many connections the client made before it gave up.
static int follow(int64_t port, const char *ticket) {
    far.transport = (tbx_transport){stopped_clock, open_link, close_link, hear, say, do_nothing, do_nothing};
    far.answer = (tbx_control){TBX_MSG_REDIRECT, .port = port, .ticket = tbx_span_of(ticket)};
    far.opens = 0;
    tbx_client *client = tbx_client_over(&far.transport, &(tbx_client_options){.token = "a token"});
    assert_int_equal(tbx_client_update(client), TBX_CLOSED);
    assert_string_equal(tbx_client_reason_code(client), "bad_server");
    tbx_client_free(client);
    return far.opens;
}

TEST(a_client_shows_the_ticket_and_not_its_token_at_the_new_port_up_to_four_times) {
    assert_int_equal(follow(9000, "sixteen bytes..."), 5);
    tbx_control join;
    assert_true(tbx_read_control((tbx_span){far.heard, far.heard_size}, &join));
    assert_true(far.transport.port == 9000 && tbx_span_is(join.ticket, "sixteen bytes...") &&
                !join.token.size);
}

TEST(a_malformed_redirect_is_not_followed) {
    assert_int_equal(follow(0, "sixteen bytes..."), 1);
    assert_int_equal(follow(65536 + 9000, "sixteen bytes..."), 1);
    assert_int_equal(follow(9000, ""), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_shows_the_ticket_and_not_its_token_at_the_new_port_up_to_four_times),
        cmocka_unit_test(a_malformed_redirect_is_not_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
