// Detection: which colliders met what during the tick. It changes nothing; reactions read its list.
#ifndef TBX_WORLD_CONTACTS_H
#define TBX_WORLD_CONTACTS_H

#include "world/pairs.h"
#include "world/world.h"

enum {
    TBX_MAX_CONTACTS = 1000 * 1000,  // not counting those between two players: a full match may share a spawn
    TBX_MAX_WORK = 50 * 1000 * 1000, // boxes looked at in a tick, by movement and detection together
};

typedef struct {
    int64_t collider_rank, other_rank; // priority, then id
    uint32_t collider, other;          // slots
    bool begins;                       // the pair did not overlap in the last tick
    bool mirrored;                     // each detects the other, and this is the second of the two contacts
    bool dropped;
    // These spare later passes from reading the two entities again.
    bool acts;       // either one does something to what it meets
    bool ends;       // either one ends on impact
    bool first_only; // the collider keeps only its first contact
} tbx_contact;

typedef struct {
    int64_t time;
    uint32_t contact;
} tbx_impact;

typedef struct {
    TBX_ARRAY(tbx_contact) list; // colliders by rank, highest first; each one's contacts likewise

    // Nobody reads `contact` events, so contacts that do nothing else need not be found. Set it before any
    // tick.
    bool only_effective;
    size_t counted;                         // against the limit
    tbx_kind_set wanted, wanted_even_inert; // by any collider
    uint64_t collider_changes;              // the world's count, when those were worked out
    tbx_grid_items colliders, targets;      // their reach in this tick, and slots
    tbx_grid grid;
    tbx_indices found, askers, ended_by;
    TBX_ARRAY(tbx_impact) impacts;
    tbx_pairs now, before;
} tbx_contacts;

// Returns false past either limit.
bool tbx_contacts_detect(tbx_contacts *contacts, tbx_world *world);

// Makes every overlap a new one.
void tbx_contacts_forget(tbx_contacts *contacts);
void tbx_contacts_free(tbx_contacts *contacts);

static inline bool tbx_is_detectable(const tbx_entity *entity) {
    return tbx_is_alive(entity) && entity->fields->collidable && !entity->fields->solid;
}

#endif
