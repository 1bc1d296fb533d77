// What clients can do to a server: connects, messages, hang-ups and ticks, on two workers. Whatever they do,
// all that the server sends is well formed, no match fails, no seat is lost, and an honest player keeps its
// connection.
#include "rig.h"

static tbx_game game;

static void take(void *context, fuzz_step step) {
    rig_take(context, step);
}

// The same session, sealed or by another kind of link.
static void save_variant(const tbx_bytes *recorded_steps, int how, bool sealed) {
    tbx_bytes seed = {0};
    tbx_span rest = fuzz_span(recorded_steps);
    for (fuzz_step step; fuzz_next_step(&rest, &step);) {
        bool connects = step.action == RIG_CONNECT;
        if (connects) step.subject |= (uint8_t)how;
        fuzz_add_step(&seed, step);
        if (connects && sealed) fuzz_add_step(&seed, (fuzz_step){RIG_SEAL, step.subject});
    }
    fuzz_save_seed(&seed);
}

static void save_seeds(rig *self, rig_player *player __attribute__((unused))) {
    save_variant(&self->recorded_steps, 0, false);
    save_variant(&self->recorded_steps, RIG_LIMITED, true);
    save_variant(&self->recorded_steps, RIG_WEBSOCKET | RIG_LIMITED, false);
}

void fuzz_set_up(void) {
    game = fuzz_load_game(TBX_FUZZ_GAME);
    rig_play_sessions(&game, NULL, save_seeds);
}

void fuzz_one(tbx_span input) {
    rig *self = rig_open(&game, NULL);
    fuzz_each_step(input, take, self);
    rig_close(self);
}
