#include "session/ledger.h"

#include "base/prefetch.h"

enum { MAX_FLIGHTS = 2048, DROP_AT_ONCE = 8, FEW = 64 };

void tbx_ledger_reset(tbx_ledger *ledger) {
    ledger->known.count = ledger->unsettled.count = ledger->flights.count = ledger->carried.count = 0;
    ledger->newest_acknowledged = TBX_NO_TICK;
    ledger->first_sequence = ledger->next_event = 0;
}

void tbx_ledger_free(tbx_ledger *ledger) {
    free(ledger->known.items);
    free(ledger->unsettled.items);
    free(ledger->flights.items);
    free(ledger->carried.items);
}

static tbx_known with_standing(tbx_known known, bool wanted, int64_t tick) {
    if ((known.standing == TBX_WANTED) == wanted) return known;
    return (tbx_known){known.handle, wanted ? TBX_WANTED : TBX_LEAVING, known.is_unsettled, tick, TBX_NO_TICK,
                       tick - 1};
}

void tbx_ledger_want(tbx_ledger *ledger, const tbx_indices *wanted, int64_t tick, tbx_knowns *scratch) {
    scratch->count = 0;
    for (size_t old = 0, next = 0; old < ledger->known.count || next < wanted->count;) {
        uint32_t had = old < ledger->known.count ? ledger->known.items[old].handle : UINT32_MAX;
        uint32_t wants = next < wanted->count ? wanted->items[next] : UINT32_MAX;
        tbx_known known = had <= wants ? ledger->known.items[old++] : (tbx_known){wants, TBX_LEFT};
        next += wants <= had;
        known = with_standing(known, wants <= had, tick);
        if (known.standing != TBX_LEFT) TBX_PUSH(scratch, known);
    }
    tbx_knowns merged = *scratch;
    *scratch = ledger->known;
    ledger->known = merged;
}

void tbx_ledger_unsettle(tbx_ledger *ledger, uint32_t handle, bool wanted, int64_t tick) {
    while (ledger->known.count <= handle)
        TBX_PUSH(&ledger->known, (tbx_known){(uint32_t)ledger->known.count, TBX_LEFT});
    tbx_known *known = &ledger->known.items[handle];
    if (!wanted && known->standing == TBX_LEFT) return;
    *known = with_standing(*known, wanted, tick);
    if (!known->is_unsettled) TBX_PUSH(&ledger->unsettled, handle);
    known->is_unsettled = true;
}

void tbx_ledger_carry(tbx_ledger *ledger, tbx_known *known, int64_t tick) {
    known->sent_at = tick;
    TBX_PUSH(&ledger->carried, known->handle);
}

static void drop_flights(tbx_ledger *ledger, size_t count) {
    size_t handles = ledger->flights.items[count - 1].end;
    for (size_t index = 0; index < count; index++) ledger->lost += !ledger->flights.items[index].acknowledged;
    TBX_ERASE(&ledger->flights, 0, count);
    TBX_ERASE(&ledger->carried, 0, handles);
    TBX_EACH (tbx_flight, flight, &ledger->flights) flight->end -= handles;
    ledger->first_sequence += (int64_t)count;
}

int64_t tbx_ledger_launch(tbx_ledger *ledger, int64_t tick, int64_t next_event) {
    if (ledger->flights.count == MAX_FLIGHTS) drop_flights(ledger, MAX_FLIGHTS / 4);
    ledger->sent++;
    TBX_PUSH(&ledger->flights, (tbx_flight){tick, next_event, ledger->carried.count, false});
    return ledger->first_sequence + (int64_t)ledger->flights.count - 1;
}

static int by_handle(const void *handle, const void *known) {
    return TBX_ORDER(*(const uint32_t *)handle, ((const tbx_known *)known)->handle);
}

static tbx_known *find(const tbx_knowns *known, uint32_t handle) {
    if (handle < known->count && known->items[handle].handle == handle) return &known->items[handle];
    return bsearch(&handle, known->items, known->count, sizeof(tbx_known), by_handle);
}

static void land(tbx_ledger *ledger, tbx_flight *flight) {
    flight->acknowledged = true;
    if (flight->tick > ledger->newest_acknowledged) {
        ledger->newest_acknowledged = flight->tick;
        ledger->next_event = flight->next_event;
    }
    for (size_t index = flight == ledger->flights.items ? 0 : flight[-1].end; index < flight->end; index++) {
        tbx_known *known = find(&ledger->known, ledger->carried.items[index]);
        if (!known || flight->tick < known->since) continue;
        if (known->standing == TBX_WANTED)
            known->base = tbx_max(known->base, flight->tick);
        else
            known->standing = TBX_LEFT;
    }
}

void tbx_ledger_acknowledge(tbx_ledger *ledger, int64_t short_sequence, uint32_t bits) {
    int64_t count = (int64_t)ledger->flights.count;
    int64_t newest = tbx_lengthen(short_sequence, ledger->first_sequence + count) - ledger->first_sequence;
    if (bits == 0 || newest < 0 || newest >= count) return;
    for (int64_t index = newest; bits && index >= 0; index--, bits >>= 1)
        if (bits & 1 && !ledger->flights.items[index].acknowledged)
            land(ledger, &ledger->flights.items[index]);
    // A client acknowledges nothing older than its newest tick, so these are settled either way.
    size_t settled = 0;
    if (newest >= DROP_AT_ONCE)
        while (ledger->flights.items[settled].tick < ledger->flights.items[newest].tick) settled++;
    if (settled > 0) drop_flights(ledger, settled);
}

void tbx_ledger_prefetch(const tbx_ledger *ledger) {
    size_t flights = ledger->flights.count < (size_t)2 * DROP_AT_ONCE ? ledger->flights.count + 1 : 0;
    tbx_prefetch(ledger->flights.items, flights * sizeof(tbx_flight));
    tbx_prefetch(ledger->carried.items,
                 (ledger->carried.count < FEW ? ledger->carried.count + 1 : 0) * sizeof(uint32_t));
    tbx_prefetch(ledger->unsettled.items, 1);
}

void tbx_ledger_prefetch_entries(const tbx_ledger *ledger, const tbx_indices *handles) {
    for (size_t index = 0; handles->count < FEW && index < handles->count; index++)
        if (handles->items[index] < ledger->known.count)
            tbx_prefetch(&ledger->known.items[handles->items[index]], 1);
}
