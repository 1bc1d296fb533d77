// The web client's transport: JavaScript's clock and WebSocket.
#include "bridge.h"

#include "core/client.h"

static double now(tbx_transport *transport) {
    (void)transport;
    return tbx_js_now();
}

static void open_link(tbx_transport *transport) {
    (void)transport;
    tbx_js_open();
}

static void close_link(tbx_transport *transport, bool tell_server) {
    (void)transport;
    tbx_js_close(tell_server);
}

static void send_message(tbx_transport *transport, tbx_channel channel, tbx_span message) {
    (void)transport;
    tbx_js_send(message.data, message.size, channel == TBX_CHANNEL_STREAM);
}

// A WebSocket has no channels, and needs none: only the stream's messages are arrays.
static tbx_channel channel_of(tbx_span message) {
    tbx_reader reader = tbx_reader_of(message);
    return tbx_read_item(&reader).type == TBX_MSGPACK_ARRAY ? TBX_CHANNEL_STREAM : TBX_CHANNEL_CONTROL;
}

static bool receive(tbx_transport *transport, tbx_arrival *arrival) {
    (void)transport;
    static uint8_t buffer[TBX_MAX_CONTROL];
    size_t size = 0;
    int type = tbx_js_receive(buffer, sizeof buffer, &size);
    if (type < 0) return false;
    // Too long a message becomes an empty one, which the core finds malformed.
    tbx_span bytes = {buffer, size <= sizeof buffer ? size : 0};
    *arrival = (tbx_arrival){type, channel_of(bytes), bytes};
    return true;
}

static void do_nothing(tbx_transport *transport) {
    (void)transport;
}

tbx_client_options *tbx_web_options(void) {
    static tbx_client_options options;
    return &options;
}

tbx_client *tbx_web_connect(void) {
    static tbx_transport transport = {.now = now,
                                      .open = open_link,
                                      .close = close_link,
                                      .send = send_message,
                                      .receive = receive,
                                      .flush = do_nothing,
                                      .free = do_nothing};
    return tbx_client_over(&transport, tbx_web_options());
}

_Static_assert(TBX_ARRIVAL_LINKED == 0 && TBX_ARRIVAL_MESSAGE == 1 && TBX_ARRIVAL_UNLINKED == 2 &&
                   TBX_ARRIVAL_FAILED == 3,
               "socket.js has these numbers");
