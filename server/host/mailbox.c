#include "host/mailbox.h"

#include <string.h>

void tbx_mailbox_init(tbx_mailbox *mailbox) {
    *mailbox = (tbx_mailbox){0};
    if (uv_mutex_init(&mailbox->lock)) abort();
}

void tbx_mailbox_free(tbx_mailbox *mailbox) {
    uv_mutex_destroy(&mailbox->lock);
    free(mailbox->posted.items);
    free(mailbox->reading.items);
}

void tbx_mailbox_post(tbx_mailbox *mailbox, const tbx_letter *letter) {
    uv_mutex_lock(&mailbox->lock);
    tbx_bytes_append(&mailbox->posted, letter, sizeof *letter);
    tbx_bytes_append(&mailbox->posted, letter->bytes.data, letter->bytes.size);
    uv_mutex_unlock(&mailbox->lock);
}

void tbx_mailbox_read(tbx_mailbox *mailbox, void (*read)(void *context, const tbx_letter *letter),
                      void *context) {
    uv_mutex_lock(&mailbox->lock);
    tbx_bytes taken = mailbox->posted;
    mailbox->posted = mailbox->reading;
    mailbox->posted.count = 0;
    mailbox->reading = taken;
    uv_mutex_unlock(&mailbox->lock);
    tbx_letter letter;
    for (size_t at = 0; at < taken.count; at += sizeof letter + letter.bytes.size) {
        memcpy(&letter, taken.items + at, sizeof letter);
        letter.bytes.data = taken.items + at + sizeof letter;
        read(context, &letter);
    }
}
