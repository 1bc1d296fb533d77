#include "replication/link.h"

#include <assert.h>

void tbx_send_control(tbx_link *link, const tbx_control *message) {
    uint8_t buffer[TBX_MAX_CONTROL];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_control(&writer, message);
    assert(!writer.overflowed);
    link->send(link, TBX_CHANNEL_CONTROL, tbx_written(&writer));
}
