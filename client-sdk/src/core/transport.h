// What the client's core needs of the outside: a clock, and a connection that carries messages.
#ifndef TBX_CORE_TRANSPORT_H
#define TBX_CORE_TRANSPORT_H

#include "tickbox.h"
#include "wire/protocol.h"
#include "wire/unpack.h"

typedef struct {
    enum { TBX_ARRIVAL_LINKED, TBX_ARRIVAL_MESSAGE, TBX_ARRIVAL_UNLINKED, TBX_ARRIVAL_FAILED } type;
    tbx_channel channel;
    tbx_span bytes; // a message, or why it failed; they last until the next call
} tbx_arrival;

typedef struct tbx_transport tbx_transport;
struct tbx_transport {
    double (*now)(tbx_transport *transport); // seconds, from any start
    void (*open)(tbx_transport *transport);  // a new connection; the last one has been closed
    void (*close)(tbx_transport *transport, bool tell_server);
    void (*send)(tbx_transport *transport, tbx_channel channel, tbx_span message);
    bool (*receive)(tbx_transport *transport, tbx_arrival *arrival); // called until it gives false
    void (*flush)(tbx_transport *transport);
    void (*free)(tbx_transport *transport);
};

// A client over any transport, which it takes. Of `address`, only the text is used, for messages.
tbx_client *tbx_client_over(tbx_transport *transport, const tbx_client_options *options);

#endif
