// One client's transport, as the server sends on it: UDP, a WebSocket, encryption over either, or a replay.
#ifndef TBX_REPLICATION_LINK_H
#define TBX_REPLICATION_LINK_H

#include "wire/control.h"

// None of these may call back into the server.
typedef struct tbx_link tbx_link;
struct tbx_link {
    void (*send)(tbx_link *link, tbx_channel channel, tbx_span message);
    size_t (*backlog)(tbx_link *link); // bytes of control messages not yet delivered
    void (*close)(tbx_link *link);     // delivers what is queued, then disconnects
    // In place of `close`, moves the client to another worker. If NULL, the client gets a redirect instead.
    void (*move)(tbx_link *link, size_t worker, tbx_span ticket);
    uint32_t source;   // a tbx_source: the client's address, as rate limits count it
    bool is_private;   // nobody else can read or alter its traffic, so it needs no encryption
    bool is_reliable;  // it loses nothing
    bool is_congested; // a snapshot would wait behind older ones
};

void tbx_send_control(tbx_link *link, const tbx_control *message);

#endif
