// Letters from any thread to one reader, in order. They carry WebSocket traffic between the main thread,
// which has the sockets, and the workers, which have the matches.
#ifndef TBX_HOST_MAILBOX_H
#define TBX_HOST_MAILBOX_H

#include "base/memory.h"
#include "wire/unpack.h"

#include <uv.h>

typedef struct {
    int type;
    void *subject;
    uint64_t number;
    tbx_span bytes; // copied; the reader's last until it has read them all
} tbx_letter;

typedef struct {
    uv_mutex_t lock;
    tbx_bytes posted, reading;
} tbx_mailbox;

void tbx_mailbox_init(tbx_mailbox *mailbox);
void tbx_mailbox_free(tbx_mailbox *mailbox);

void tbx_mailbox_post(tbx_mailbox *mailbox, const tbx_letter *letter);

// Reads those that were there when it was called.
void tbx_mailbox_read(tbx_mailbox *mailbox, void (*read)(void *context, const tbx_letter *letter),
                      void *context);

#endif
