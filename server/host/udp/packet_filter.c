#include "host/udp/packet_filter.h"

#include "base/memory.h"

#include <asm/socket.h>
#include <linux/filter.h>
#include <linux/sock_diag.h>
#include <string.h>

enum {
    MAX_FRAGMENTS = TBX_MAX_CONTROL / 512,
    SHORT_HEADER = offsetof(ENetProtocolHeader, sentTime),
    SMALLEST = SHORT_HEADER + sizeof(ENetProtocolCommandHeader),
    LARGEST = ENET_HOST_DEFAULT_MTU, // the handshake tells each client so
    // In a datagram's first byte
    IS_TIMED = ENET_PROTOCOL_HEADER_FLAG_SENT_TIME >> 8,
    IS_COMPRESSED = ENET_PROTOCOL_HEADER_FLAG_COMPRESSED >> 8,
};

#define DROP_IF(test, value) BPF_JUMP(BPF_JMP | (test), value, 0, 1), BPF_STMT(BPF_RET, 0)
#define KEEP_IF(test, value) BPF_JUMP(BPF_JMP | (test), value, 0, 1), BPF_STMT(BPF_RET, UINT32_MAX)

// Filtering also saves time: ENet ends its pass at each empty or oversized datagram, and starts the next by
// scanning every peer. A datagram too short for the filter's reads is dropped too.
void tbx_udp_attach_filter(ENetSocket socket) {
    enum { UDP_HEADER = 8, UNUSED_COMMAND_BITS = 0x30, ENETS_OWN_CHANNEL = 0xff };
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_LEN, 0),
        DROP_IF(BPF_JGT, UDP_HEADER + LARGEST),
        BPF_STMT(BPF_LD | BPF_B | BPF_ABS, UDP_HEADER),
        DROP_IF(BPF_JSET, IS_COMPRESSED),
        BPF_STMT(BPF_ALU | BPF_RSH, 6), // leaves 2 if the header has its two bytes of time
        BPF_STMT(BPF_MISC | BPF_TAX, 0),
        BPF_STMT(BPF_LD | BPF_B | BPF_IND, UDP_HEADER + SHORT_HEADER),
        DROP_IF(BPF_JSET, UNUSED_COMMAND_BITS),
        BPF_STMT(BPF_LD | BPF_B | BPF_IND, UDP_HEADER + SHORT_HEADER + 1),
        KEEP_IF(BPF_JEQ, ENETS_OWN_CHANNEL),
        DROP_IF(BPF_JGE, TBX_CHANNEL_COUNT),
        BPF_STMT(BPF_RET, UINT32_MAX),
    };
    setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, &(struct sock_fprog){TBX_COUNT(steps), steps},
               sizeof(struct sock_fprog));
}

uint32_t tbx_udp_dropped_unread(ENetSocket socket) {
    uint32_t values[SK_MEMINFO_VARS] = {0};
    getsockopt(socket, SOL_SOCKET, SO_MEMINFO, values, &(socklen_t){sizeof values});
    return values[SK_MEMINFO_DROPS];
}

// Returns the size of a command with its data. Returns 0 for a command that would make ENet use memory that
// it does not count: an empty message, a fragment of a huge message, or an unreliable fragment, which ENet
// leaks.
static size_t checked_command_size(const uint8_t *bytes, size_t left) {
    const ENetProtocol *command = (const ENetProtocol *)bytes; // packed, so at any address
    int type = bytes[0] & ENET_PROTOCOL_COMMAND_MASK;
    size_t head = type < ENET_PROTOCOL_COMMAND_COUNT ? enet_protocol_command_size((enet_uint8)type) : 0;
    if (head == 0 || head > left) return 0;
    enet_uint16 data;
    switch (type) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE: data = command->sendReliable.dataLength; break;
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE: data = command->sendUnreliable.dataLength; break;
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED: data = command->sendUnsequenced.dataLength; break;
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT: return 0;
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
        if (ENET_NET_TO_HOST_32(command->sendFragment.fragmentCount) > MAX_FRAGMENTS) return 0;
        if (command->sendFragment.totalLength == 0) return 0;
        data = command->sendFragment.dataLength;
        break;
    default: return head;
    }
    return data ? head + ENET_NET_TO_HOST_16(data) : 0;
}

tbx_span tbx_udp_commands(tbx_span datagram) {
    const tbx_span invalid = {0};
    if (datagram.size < SMALLEST || datagram.size > LARGEST || datagram.data[0] & IS_COMPRESSED)
        return invalid;
    size_t first = datagram.data[0] & IS_TIMED ? sizeof(ENetProtocolHeader) : SHORT_HEADER, at = first;
    for (int count = 0; at < datagram.size && count < ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS; count++) {
        size_t size = checked_command_size(datagram.data + at, datagram.size - at);
        if (size == 0) return invalid;
        at += size;
    }
    return at == datagram.size ? (tbx_span){datagram.data + first, at - first} : invalid;
}

// ENet keeps out-of-order messages in sorted lists, and would take seconds to insert 60,000 messages of one
// byte.
bool tbx_udp_has_too_many_out_of_order(ENetPeer *peer) {
    if (peer->totalWaitingData <= TBX_MAX_OUT_OF_ORDER) return false; // each has a byte at least
    size_t count = 0;
    for (ENetChannel *channel = peer->channels; channel < peer->channels + peer->channelCount; channel++)
        count += enet_list_size(&channel->incomingReliableCommands) +
                 enet_list_size(&channel->incomingUnreliableCommands);
    return count > TBX_MAX_OUT_OF_ORDER;
}
