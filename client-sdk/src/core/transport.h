// The interface between the client's core and the platform: a clock, and a connection that carries messages.
#ifndef TBX_CORE_TRANSPORT_H
#define TBX_CORE_TRANSPORT_H

#include "tickbox.h"
#include "wire/protocol.h"
#include "wire/unpack.h"

typedef struct {
    enum {
        TBX_ARRIVAL_LINKED,
        TBX_ARRIVAL_MESSAGE,
        TBX_ARRIVAL_UNLINKED,
        TBX_ARRIVAL_FAILED,   // no connection could be made, for now
        TBX_ARRIVAL_REFUSED,  // the server is not to be trusted
        TBX_ARRIVAL_REJECTED, // a forged or replayed packet arrived
    } type;
    tbx_channel channel;
    tbx_span bytes;   // a message, or why it failed; they last until the next call
    const char *code; // of a refusal; a constant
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
    void (*prefetch)(const tbx_transport *transport, int level); // prefetches its allocations; may be NULL

    // The client sets these, for transports that can use them.
    uint16_t port;     // for `open`, in place of the address's; 0 until a redirect
    uint32_t farewell; // `close` sends it, to prove that the disconnect comes from the client
};

// Creates a client over any transport, and takes ownership of it. `address` is used only in messages.
tbx_client *tbx_client_over(tbx_transport *transport, const tbx_client_options *options);

#endif
