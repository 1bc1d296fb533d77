// Feeds record.mjs's lines to the native core, and prints each frame that comes out, as that does.
#include "base/memory.h"
#include "core/transport.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    tbx_transport transport; // first, so that the core's pointer is one to this
    double time;
    TBX_ARRAY(tbx_arrival) arrivals; // for the next frame; it owns their bytes
    size_t next;
} stream;

static double now(tbx_transport *transport) {
    return ((stream *)transport)->time;
}

static bool receive(tbx_transport *transport, tbx_arrival *arrival) {
    stream *self = (stream *)transport;
    if (self->next == self->arrivals.count) return false;
    *arrival = self->arrivals.items[self->next++];
    return true;
}

static void ignore(tbx_transport *transport) {
    (void)transport;
}

static void ignore_close(tbx_transport *transport, bool tell_server) {
    (void)transport, (void)tell_server;
}

static void ignore_send(tbx_transport *transport, tbx_channel channel, tbx_span message) {
    (void)transport, (void)channel, (void)message;
}

static void add_arrival(stream *self, char *words) {
    int type = (int)strtol(words, &words, 10);
    size_t size = strspn(++words, "0123456789abcdef") / 2;
    uint8_t *bytes = tbx_alloc(size, 1);
    for (size_t index = 0; index < size; index++)
        bytes[index] = (uint8_t)strtol((char[]){words[2 * index], words[2 * index + 1], 0}, NULL, 16);
    tbx_reader reader = tbx_reader_of((tbx_span){bytes, size});
    tbx_channel channel =
        tbx_read_item(&reader).type == TBX_MSGPACK_ARRAY ? TBX_CHANNEL_STREAM : TBX_CHANNEL_CONTROL;
    TBX_PUSH(&self->arrivals, (tbx_arrival){type, channel, {bytes, size}});
}

static void play_frame(stream *self, tbx_client *client, char *words) {
    self->time = strtod(words, &words);
    tbx_client_move(client, strtod(words, &words), 0);
    tbx_client_button(client, "jump", strtod(words, NULL) != 0);
    tbx_client_update(client);
    TBX_EACH (tbx_arrival, arrival, &self->arrivals) free((void *)arrival->bytes.data);
    self->arrivals.count = self->next = 0;

    printf("drawn %lld", (long long)tbx_client_stats(client)->corrections);
    const tbx_entity_info *entity;
    for (size_t index = 0; (entity = tbx_client_entity(client, index)); index++)
        printf(" %u %.17g %.17g %.17g %.17g %d", entity->id, entity->x, entity->y, entity->vx, entity->vy,
               entity->grounded);
    printf("\n");
}

int main(void) {
    static stream self = {{.now = now,
                           .open = ignore,
                           .close = ignore_close,
                           .send = ignore_send,
                           .receive = receive,
                           .flush = ignore,
                           .free = ignore}};
    tbx_client *client = tbx_client_over(&self.transport, &(tbx_client_options){.timeout = 30});
    static char line[2 * TBX_MAX_CONTROL + 64];
    while (fgets(line, sizeof line, stdin)) {
        if (strncmp(line, "arrival ", strlen("arrival ")) == 0) add_arrival(&self, line + strlen("arrival "));
        if (strncmp(line, "frame ", strlen("frame ")) == 0)
            play_frame(&self, client, line + strlen("frame "));
    }
    tbx_client_free(client);
    free(self.arrivals.items);
    return 0;
}
