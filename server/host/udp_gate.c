#include "host/udp_gate.h"

#include "wire/protocol.h"

#include <stddef.h>
#include <string.h>

enum { MAX_FRAGMENTS = TBX_MAX_CONTROL / 512 };

// The bytes that a command and its data take; 0 for one that would cost ENet memory which it does not count:
// an empty message, or a fragment that claims to be one of a million.
static size_t size_if_fair(const enet_uint8 *bytes, size_t left) {
    ENetProtocol command;
    int type = bytes[0] & ENET_PROTOCOL_COMMAND_MASK;
    size_t head = type < ENET_PROTOCOL_COMMAND_COUNT ? enet_protocol_command_size((enet_uint8)type) : 0;
    if (head == 0 || head > left) return 0;
    memcpy(&command, bytes, head);
    enet_uint16 data;
    switch (type) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE: data = command.sendReliable.dataLength; break;
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE: data = command.sendUnreliable.dataLength; break;
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED: data = command.sendUnsequenced.dataLength; break;
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT:
        if (ENET_NET_TO_HOST_32(command.sendFragment.fragmentCount) > MAX_FRAGMENTS) return 0;
        if (command.sendFragment.totalLength == 0) return 0;
        data = command.sendFragment.dataLength;
        break;
    default: return head;
    }
    return data ? head + ENET_NET_TO_HOST_16(data) : 0;
}

bool tbx_udp_is_fair(const ENetHost *host) {
    const enet_uint8 *bytes = host->receivedData;
    bool is_timed = bytes[0] << 8 & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME;
    size_t at = is_timed ? sizeof(ENetProtocolHeader) : offsetof(ENetProtocolHeader, sentTime);
    for (size_t size; at < host->receivedDataLength; at += size)
        if ((size = size_if_fair(bytes + at, host->receivedDataLength - at)) == 0) return false;
    return true;
}
