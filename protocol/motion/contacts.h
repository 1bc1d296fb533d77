// Contact detection: which colliders overlapped what during a step. It only makes a list.
#ifndef TBX_MOTION_CONTACTS_H
#define TBX_MOTION_CONTACTS_H

#include "motion/actor.h"
#include "motion/pairs.h"
#include "motion/scene.h"

// Contacts between two players do not count, since a full match may share a spawn point.
enum { TBX_MAX_CONTACTS = 1000 * 1000 };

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
    bool rewound;    // it is among the owner's `rewound`
} tbx_contact;

typedef struct {
    int64_t time;
    uint32_t contact;
} tbx_impact;

// A compensated actor and a player that met as the former's owner saw them.
typedef struct {
    uint32_t slots[2]; // in that order
    int64_t time;      // see tbx_meeting_time
} tbx_rewound_pair;

typedef TBX_ARRAY(tbx_rewound_pair) tbx_rewound_pairs;

typedef struct {
    TBX_ARRAY(tbx_contact) list; // colliders by rank, highest first; each one's contacts likewise

    // Nobody reads `contact` events, so contacts that do nothing else need not be found. Set it before any
    // tick.
    bool only_effective;

    // The owner sets these as it changes its actors, and detection clears them.
    bool colliders_changed, any_fresh;

    // While the owner is `compensating`, it alone decides which compensated actors meet which players.
    bool compensating;
    tbx_rewound_pairs rewound;

    size_t counted;                         // against the limit
    tbx_kind_set wanted, wanted_even_inert; // by any collider
    tbx_grid_items colliders, targets;      // their reach in this tick, and slots
    tbx_grid grid;
    tbx_indices found, askers, ended_by;
    TBX_ARRAY(tbx_impact) impacts;
    tbx_pairs now, before;
} tbx_contacts;

// Returns false past TBX_MAX_CONTACTS, or the scene's limit on work.
bool tbx_contacts_detect(tbx_contacts *contacts, tbx_scene *scene, tbx_actors actors);

// Makes every overlap a new one.
void tbx_contacts_forget(tbx_contacts *contacts);
void tbx_contacts_free(tbx_contacts *contacts);

#endif
