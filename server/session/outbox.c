#include "session/outbox.h"

#include "motion/fixed.h"
#include "wire/protocol.h"

enum { MAX_IN_FLIGHT = 16384 }; // well within what a shortened number can tell apart

static size_t start_of(const tbx_outbox *outbox, size_t index) {
    return index ? outbox->ends.items[index - 1] : 0;
}

void tbx_outbox_add(tbx_outbox *outbox, tbx_span event, size_t most_bytes) {
    outbox->overflowed |= outbox->bytes.count - start_of(outbox, outbox->done) > most_bytes;
    if (outbox->overflowed) return;
    tbx_bytes_append(&outbox->bytes, event.data, event.size);
    TBX_PUSH(&outbox->ends, (uint32_t)outbox->bytes.count);
}

void tbx_outbox_acknowledge(tbx_outbox *outbox, int64_t short_next) {
    int64_t next = tbx_lengthen(short_next, outbox->first);
    if (next <= outbox->first || next > outbox->sent) return;
    outbox->done += (size_t)(next - outbox->first);
    outbox->first = next;
    if (outbox->done < outbox->ends.count / 2) return;
    uint32_t dropped = (uint32_t)start_of(outbox, outbox->done);
    TBX_ERASE(&outbox->bytes, 0, dropped);
    TBX_ERASE(&outbox->ends, 0, outbox->done);
    TBX_EACH (uint32_t, end, &outbox->ends) *end -= dropped;
    outbox->done = 0;
}

size_t tbx_outbox_waiting(const tbx_outbox *outbox) {
    return (size_t)tbx_min((int64_t)(outbox->ends.count - outbox->done), MAX_IN_FLIGHT);
}

tbx_span tbx_outbox_run(const tbx_outbox *outbox, size_t skipped, size_t count) {
    if (count == 0) return (tbx_span){0};
    size_t start = start_of(outbox, outbox->done + skipped);
    return (tbx_span){outbox->bytes.items + start, start_of(outbox, outbox->done + skipped + count) - start};
}

void tbx_outbox_free(tbx_outbox *outbox) {
    free(outbox->bytes.items);
    free(outbox->ends.items);
}
