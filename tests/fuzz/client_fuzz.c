// Fuzzes the client with any arrivals at any times, while a game plays and reads all of its state.
#include "client_checks.h"
#include "rig.h"
#include "wire/inputs.h"

typedef struct {
    tbx_transport transport; // first, so that a tbx_transport pointer casts to this
    tbx_client *client;
    double now;
    tbx_bytes queued; // steps
    tbx_span unread;
    void *last_bytes;
} setup;

static double clock_of(tbx_transport *transport) {
    return ((setup *)transport)->now;
}

static void do_nothing(tbx_transport *transport __attribute__((unused))) {
}

static void close_link(tbx_transport *transport __attribute__((unused)), bool tell __attribute__((unused))) {
}

static void check_sent(tbx_transport *transport __attribute__((unused)), tbx_channel channel,
                       tbx_span bytes) {
    REQUIRE(bytes.size <= TBX_MAX_PACKET);
    REQUIRE(channel == TBX_CHANNEL_STREAM ? tbx_read_inputs(bytes, &(tbx_input_packet){0})
                                          : tbx_read_control(bytes, &(tbx_control){0}));
}

static bool receive(tbx_transport *transport, tbx_arrival *arrival) {
    setup *self = (setup *)transport;
    fuzz_step step;
    if (!fuzz_next_step(&self->unread, &step)) return false;
    free(self->last_bytes);
    self->last_bytes = tbx_clone(step.bytes.data, step.bytes.size);
    *arrival = (tbx_arrival){step.subject / TBX_CHANNEL_COUNT % (TBX_ARRIVAL_REJECTED + 1),
                             step.subject % TBX_CHANNEL_COUNT,
                             {self->last_bytes, step.bytes.size},
                             "bad_server"};
    return true;
}

static void update(setup *self, double elapsed) {
    self->now += elapsed;
    self->unread = fuzz_span(&self->queued);
    tbx_client_update(self->client);
    self->queued.count = 0;
    fuzz_read_client(self->client);
}

static void give_input(tbx_client *client, uint8_t bits) {
    tbx_client_move(client, bits % 3 - 1, bits % 5 - 2);
    tbx_client_aim(client, bits % 7 - 3, 1);
    const char *button;
    for (size_t index = 0; (button = tbx_client_button_name(client, index)); index++)
        REQUIRE(tbx_client_button(client, button, bits >> index % 8 & 1));
}

static void request(tbx_client *client, uint8_t what) {
    switch (what % 5) {
    case 0: tbx_client_pause(client, what & 1); break;
    case 1: tbx_client_ready(client, what & 1); break;
    case 2: tbx_client_follow(client, what); break;
    case 3: tbx_client_send(client, "echo", (tbx_data){0}); break;
    default: tbx_client_leave(client);
    }
}

static void start(setup *self, bool lists) {
    tbx_client_free(self->client);
    self->client = tbx_client_over(&self->transport, &(tbx_client_options){.list = lists});
}

static void take(void *context, fuzz_step step) {
    setup *self = context;
    switch ((client_action)(step.action % CLIENT_ACTION_COUNT)) {
    case CLIENT_START: start(self, step.subject & 1); break;
    case CLIENT_ARRIVAL: fuzz_add_step(&self->queued, step); break;
    case CLIENT_UPDATE: update(self, step.subject * step.subject / 1000.0); break;
    case CLIENT_INPUT: give_input(self->client, step.subject); break;
    default: request(self->client, step.subject);
    }
}

static void save_seed(rig *self __attribute__((unused)), rig_player *player) {
    fuzz_save_seed(&player->heard);
}

void fuzz_set_up(void) {
    const char *const folders[] = {TBX_FUZZ_GAME, TBX_FUZZ_CONTROLLED_GAME};
    for (size_t index = 0; index < TBX_COUNT(folders); index++) {
        tbx_game game = fuzz_load_game(folders[index]);
        rig_play_sessions(&game, NULL, save_seed);
        tbx_game_free(&game);
    }
}

void fuzz_one(tbx_span input) {
    setup self = {{clock_of, do_nothing, close_link, check_sent, receive, do_nothing, do_nothing}};
    start(&self, false);
    fuzz_each_step(input, take, &self);
    update(&self, 0.1);
    tbx_client_free(self.client);
    free(self.queued.items);
    free(self.last_bytes);
}
