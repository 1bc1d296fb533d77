#include "host/udp/stream.h"

#include <netinet/in.h>
#include <string.h>

enum {
    SHORT_HEADER = offsetof(ENetProtocolHeader, sentTime),
    PREFETCHED = 32, // clients at a time
};

void tbx_udp_stream_free(tbx_udp_stream *stream) {
    free(stream->arrivals.items);
    free(stream->departures.items);
    free(stream->arrived.items);
    free(stream->departing.items);
}

// ENet would also drop one that is repeated or overtaken, which the protocol copes with anyway.
bool tbx_udp_stream_take(tbx_udp_stream *stream, tbx_udp_link *link) {
    const uint8_t *datagram = stream->host->receivedData;
    size_t size = stream->host->receivedDataLength, head = SHORT_HEADER + sizeof(ENetProtocolSendUnreliable);
    const ENetProtocolSendUnreliable *command = (const void *)(datagram + SHORT_HEADER); // packed
    if (size <= head || datagram[0] << 8 & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME ||
        command->header.command != ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE ||
        command->header.channelID != TBX_CHANNEL_STREAM ||
        ENET_NET_TO_HOST_16(command->dataLength) != size - head)
        return false;
    tbx_bytes_append(&stream->arrived, datagram + head, size - head);
    TBX_PUSH(&stream->arrivals, (tbx_udp_arrival){link, link->generation, (uint32_t)stream->arrived.count});
    return true;
}

static tbx_connection *connection_of(const tbx_udp_arrival *arrival) {
    return arrival->generation == arrival->link->generation ? arrival->link->connection : NULL;
}

static void prefetch(const tbx_udp_arrival *arrivals, size_t left) {
    const tbx_connection *connections[PREFETCHED];
    size_t count = 0;
    for (size_t index = 0; index < left && index < PREFETCHED; index++)
        if ((connections[count] = connection_of(&arrivals[index]))) count++;
    tbx_server_prefetch(connections, count);
}

void tbx_udp_stream_deliver(tbx_udp_stream *stream, tbx_server *server) {
    for (size_t index = 0, start = 0; index < stream->arrivals.count; index++) {
        const tbx_udp_arrival *arrival = &stream->arrivals.items[index];
        if (index % PREFETCHED == 0) prefetch(arrival, stream->arrivals.count - index);
        tbx_connection *connection = connection_of(arrival);
        if (connection)
            tbx_server_receive(server, connection,
                               (tbx_span){stream->arrived.items + start, arrival->end - start});
        start = arrival->end;
    }
    stream->arrivals.count = stream->arrived.count = 0;
}

bool tbx_udp_stream_queue(tbx_udp_stream *stream, tbx_udp_link *link, tbx_span message) {
    if (++link->stream_number == 0) {
        link->stream_renewals++;
        return false;
    }
    ENetProtocolSendUnreliable command = {{ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE, TBX_CHANNEL_STREAM,
                                           ENET_HOST_TO_NET_16(link->stream_renewals)},
                                          ENET_HOST_TO_NET_16(link->stream_number),
                                          ENET_HOST_TO_NET_16((enet_uint16)message.size)};
    tbx_bytes *out = &stream->departing;
    size_t head = SHORT_HEADER + sizeof command;
    TBX_RESERVE(out, out->count + head + message.size);
    memcpy(out->items + out->count, &link->header, SHORT_HEADER);
    memcpy(out->items + out->count + SHORT_HEADER, &command, sizeof command);
    memcpy(out->items + out->count + head, message.data, message.size);
    out->count += head + message.size;
    TBX_PUSH(&stream->departures, (tbx_udp_departure){link->address, (uint32_t)out->count});
    if (stream->departures.count == TBX_UDP_BATCH) tbx_udp_stream_flush(stream);
    return true;
}

// One that cannot be sent is lost, as it might have been on the way.
void tbx_udp_stream_flush(tbx_udp_stream *stream) {
    size_t start = 0;
    TBX_EACH (tbx_udp_departure, departure, &stream->departures) {
        struct sockaddr_in to = {
            .sin_family = AF_INET, .sin_port = htons(departure->to.port), .sin_addr = {departure->to.host}};
        ssize_t sent = sendto(stream->host->socket, stream->departing.items + start, departure->end - start,
                              0, (const struct sockaddr *)&to, sizeof to);
        if (sent > 0) stream->host->totalSentData += (enet_uint32)sent;
        start = departure->end;
    }
    stream->departures.count = stream->departing.count = 0;
}
