#include "replication/repeats.h"

enum {
    REMEMBERED_PACKETS = 512,
    ASSUMED_PACKETS = 48, // a new link counts as having lost some of these, until it shows better
    ASSUMED_LOST = 2,
    LEAST_COPIES = 2,
    MOST_COPIES = 5,
};

// The share of changes whose every copy may be lost. Those arrive a round trip late.
static const double TOLERATED_LOSS = 0.015;

void tbx_loss_estimate_add(tbx_loss_estimate *estimate, int32_t packets, int32_t lost) {
    estimate->packets += packets;
    estimate->lost += lost;
    if (estimate->packets < REMEMBERED_PACKETS) return;
    estimate->packets /= 2;
    estimate->lost /= 2;
}

// Half of all lost packets are taken to be followed by another, so each further copy halves the risk.
int tbx_copies_needed(const tbx_loss_estimate *estimate, bool is_reliable) {
    if (is_reliable && estimate->lost == 0) return 1;
    double risk = (double)(estimate->lost + ASSUMED_LOST) / (estimate->packets + ASSUMED_PACKETS) / 2;
    int copies = LEAST_COPIES;
    while (risk > TOLERATED_LOSS * (1 << (copies - LEAST_COPIES)) && copies <= MOST_COPIES) copies++;
    return copies > MOST_COPIES ? TBX_UNTIL_ACKNOWLEDGED : copies;
}
