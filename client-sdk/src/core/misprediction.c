#include "core/misprediction.h"

#include <stdio.h>

typedef struct {
    char *text;
    size_t capacity;
} report;

static bool differs(report out, const char *prefix, const char *name, double predicted, double server) {
    if (predicted != server)
        snprintf(out.text, out.capacity, "%s%s: predicted %.10g, server %.10g", prefix, name, predicted,
                 server);
    return predicted != server;
}

static bool controlled_values_differ(report out, const tbx_controlled_values *predicted,
                                     const tbx_actor *truth) {
    const tbx_state_layout *layout = truth->fields->state;
    for (size_t place = 0; place < tbx_state_count(layout); place++) {
        double ours = predicted->state[1 + place], theirs = truth->state[1 + place];
        if (!differs(out, "state.", layout->names[place], ours, theirs)) continue;
        if (tbx_state_is_boolean(layout, place))
            snprintf(out.text, out.capacity, "state.%s: predicted %s, server %s", layout->names[place],
                     ours != 0 ? "true" : "false", theirs != 0 ? "true" : "false");
        return true;
    }
    return differs(out, "", "angle", predicted->state[0], truth->state[0]) ||
           differs(out, "", "h", tbx_to_px(predicted->height), tbx_to_px(truth->fields->h));
}

static bool bodies_differ(report out, const tbx_body *ours, const tbx_body *theirs, int rate) {
    if (tbx_same_body(ours, theirs)) return false;
    if (differs(out, "", "vx", tbx_to_px(ours->velocity.x) * rate, tbx_to_px(theirs->velocity.x) * rate) ||
        differs(out, "", "vy", tbx_to_px(ours->velocity.y) * rate, tbx_to_px(theirs->velocity.y) * rate) ||
        differs(out, "", "x", tbx_to_px(ours->at.x), tbx_to_px(theirs->at.x)) ||
        differs(out, "", "y", tbx_to_px(ours->at.y), tbx_to_px(theirs->at.y)))
        return true;
    snprintf(out.text, out.capacity, "%s",
             ours->held != theirs->held ? "the buttons held: an input came late"
                                        : "the built-in movement: its jumps, dash or impulses");
    return true;
}

bool tbx_find_misprediction(const tbx_body *body, const tbx_controlled_values *controlled,
                            const tbx_actor *truth, int tick_rate, char *text, size_t capacity) {
    text[0] = '\0';
    report out = {text, capacity};
    return (controlled && controlled_values_differ(out, controlled, truth)) ||
           bodies_differ(out, body, &truth->body, tick_rate);
}
