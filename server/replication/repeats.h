// How often a change is repeated while its acknowledgement is on the way. It follows each client's measured
// loss.
#ifndef TBX_REPLICATION_REPEATS_H
#define TBX_REPLICATION_REPEATS_H

#include <stdbool.h>
#include <stdint.h>

enum { TBX_UNTIL_ACKNOWLEDGED = UINT8_MAX };

// Recent packets whose fate is known. Older ones count for less.
typedef struct {
    int32_t packets, lost;
} tbx_loss_estimate;

void tbx_loss_estimate_add(tbx_loss_estimate *estimate, int32_t packets, int32_t lost);

// In how many snapshots to send a change: from 1 to TBX_UNTIL_ACKNOWLEDGED.
int tbx_copies_needed(const tbx_loss_estimate *estimate, bool is_reliable);

// How many snapshots after a change's last copy the next is due. Losses come in bursts, so the last few are
// spread out.
static inline int tbx_gap_before_copy(int copies_left) {
    return copies_left < 3 ? 4 - copies_left : 1;
}

#endif
