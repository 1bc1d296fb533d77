// The loads and writes of players' saved values, as workers and the store exchange them.
//
// A stored value has a revision. A write names the revision that it builds on, and is refused if the stored
// one is another. A seat names its writes "SEAT.N", with N rising, so repeated and skipped writes are
// harmless.
#ifndef TBX_HUB_SAVED_H
#define TBX_HUB_SAVED_H

#include "base/memory.h"
#include "wire/protocol.h"

#include <stdatomic.h>
#include <stdbool.h>

enum { TBX_LOAD_TIMEOUT_MS = 5000 };

// The start of a deletion's revision.
#define TBX_DELETED "deleted-"

typedef struct {
    char game[TBX_MAX_LABEL + 1], account[TBX_MAX_LABEL + 1];
} tbx_saved_key;

// Empty for an account that has never been written.
typedef struct {
    char text[TBX_MAX_LABEL + 1];
} tbx_revision;

typedef struct {
    tbx_saved_key key;
    tbx_revision revision, base;
    tbx_bytes value; // packed
} tbx_saved_write;

typedef TBX_ARRAY(tbx_saved_write) tbx_saved_writes;

// Why a seat must give its account up.
typedef enum { TBX_LEASE_HOLDS, TBX_LEASE_WANTED, TBX_LEASE_STALE, TBX_LEASE_DELETED } tbx_lease_end;

// A load of an account's value, and then a seat's hold on that account. The seat and the store each hold a
// reference. The seat releases its own after its last write.
typedef struct {
    atomic_int references;
    tbx_saved_key key;
    tbx_revision seat;        // "SEAT.", which begins the revisions of its writes
    bool is_query;            // the admin API's, which holds nothing
    atomic_bool is_exclusive; // the rules use the value, so the account's next load waits for the seat to go
    _Atomic tbx_lease_end end;

    // The members after `status` may be read once it has changed.
    _Atomic enum { TBX_LOADING, TBX_LOADED, TBX_LOAD_FAILED } status;
    tbx_revision revision;
    tbx_bytes value; // packed; empty for none
    bool is_pending; // the value has yet to reach the database or the backend
    char *refused;   // for a query: the account's refused writes, as JSON
    char failure[256];
} tbx_lease;

tbx_lease *tbx_lease_new(const char *game, const char *account); // with both references
void tbx_lease_release(tbx_lease *lease);                        // which may be NULL
void tbx_saved_writes_free(tbx_saved_writes *writes);

tbx_saved_key tbx_saved_key_of(const char *game, const char *account);
bool tbx_same_saved_key(const tbx_saved_key *a, const tbx_saved_key *b);

tbx_revision tbx_revision_of(const char *text);
bool tbx_revision_is_deletion(const tbx_revision *revision);
bool tbx_revisions_share_seat(const tbx_revision *a, const tbx_revision *b);

typedef enum { TBX_WRITE_APPLIES, TBX_WRITE_REPEATS, TBX_WRITE_IS_STALE } tbx_write_order;

// How a write relates to the revision that is stored now. A deletion is never stale.
tbx_write_order tbx_order_of_write(const tbx_saved_write *write, const tbx_revision *stored);

#endif
