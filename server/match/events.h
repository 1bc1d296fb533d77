// What happened, in order. Events are kept until the match's owner clears them, so any number of readers
// (the rules, each client, a recorder) see each one once.
#ifndef TBX_MATCH_EVENTS_H
#define TBX_MATCH_EVENTS_H

#include "wire/snapshot.h"
#include "world/world.h"

// What decides who may see an entity.
typedef struct {
    uint32_t id;
    bool is_scenery; // a wall, a door or a platform, which line of sight never hides
    bool is_round;
    tbx_box box;
    tbx_audience *audience;
} tbx_subject;

static inline tbx_subject tbx_subject_of(const tbx_entity *entity) {
    const tbx_fields *fields = entity->fields;
    return (tbx_subject){entity->id, fields->solid && !entity->player && !fields->controller,
                         fields->radius != 0, tbx_entity_box(entity), entity->visible_to};
}

typedef struct {
    int64_t tick;
    tbx_event_type type;
    tbx_ref entity, other;
    int64_t value;                // points, damage, a side, a button's place, or the state entered
    tbx_state from;               // the state left
    tbx_vec at;                   // the centre of `entity`
    bool entity_seen, other_seen; // whether clients may know of them
    uint32_t audience;            // the id of the only player to tell, or 0
    uint32_t subjects;            // from 1, the place in `subjects` of `entity`, which `other` follows; or 0
    uint32_t text_at;             // its name and then its packed data, in `text`
    uint16_t name_size, data_size;
} tbx_event;

typedef struct {
    TBX_ARRAY(tbx_event) list;
    tbx_bytes text;
    TBX_ARRAY(tbx_subject) subjects; // which own their audiences
    size_t read_by_rules;
} tbx_events;

extern const char *const tbx_side_names[4];

// Gives the last event a name and data.
void tbx_events_attach(tbx_events *events, tbx_span name, tbx_span data);
tbx_span tbx_event_name(const tbx_events *events, const tbx_event *event);
tbx_span tbx_event_data(const tbx_events *events, const tbx_event *event);

void tbx_events_clear(tbx_events *events);
void tbx_events_free(tbx_events *events);

static inline bool tbx_is_seen(const tbx_entity *entity) {
    return tbx_is_sent(entity->fields);
}

#endif
