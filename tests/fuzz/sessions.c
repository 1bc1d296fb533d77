// Honest sessions on the rig, from which the server's, the client's and the replays' seeds are made.
#include "rig.h"

static void play(rig *self, rig_player *player, int ticks) {
    for (; ticks > 0; ticks--) {
        tbx_client_move(player->client, self->ticks % 16 < 10 ? 1 : -0.5, 0);
        tbx_client_aim(player->client, 1, -0.2);
        const char *button;
        for (size_t index = 0; (button = tbx_client_button_name(player->client, index)); index++)
            tbx_client_button(player->client, button, (size_t)self->ticks % 4 == index);
        fuzz_add_step(&player->heard, (fuzz_step){CLIENT_INPUT, (uint8_t)self->ticks});
        rig_update(player);
        rig_take(self, (fuzz_step){RIG_TICK});
    }
}

static void join(rig *self, rig_player *player, tbx_client_options options) {
    rig_plug(self, player, 0, &options);
    play(self, player, 4);
}

static tbx_data some_data(void) {
    static uint8_t buffer[128];
    const tbx_item items[] = {{TBX_ITEM_MAP, .size = 2},
                              {TBX_ITEM_TEXT, .bytes = "class", .size = 5},
                              {TBX_ITEM_TEXT, .bytes = "ghost", .size = 5},
                              {TBX_ITEM_TEXT, .bytes = "list", .size = 4},
                              {TBX_ITEM_LIST, .size = 4},
                              {TBX_ITEM_NUMBER, 2.5},
                              {TBX_ITEM_BOOL, 1},
                              {TBX_ITEM_NIL},
                              {TBX_ITEM_BYTES, .bytes = "\xff", .size = 1}};
    return tbx_data_build(buffer, sizeof buffer, items, TBX_COUNT(items));
}

static void play_a_round(rig *self, rig_player *player) {
    join(self, player, (tbx_client_options){.name = "Zoë"});
    play(self, player, 34);
}

static void talk_to_the_rules(rig *self, rig_player *player) {
    join(self, player, (tbx_client_options){.options = some_data()});
    REQUIRE(tbx_client_send(player->client, "echo", some_data()));
    tbx_client_send(player->client, "shout", some_data());
    tbx_client_send(player->client, "share", (tbx_data){(const uint8_t *)"\xa2hi", 3});
    tbx_client_send(player->client, "print", (tbx_data){(const uint8_t *)"\xa2hi", 3});
    tbx_client_send(player->client, "mark", (tbx_data){(const uint8_t *)"\x03", 1});
    play(self, player, 2);
    tbx_client_leave(player->client);
    play(self, player, 2);
}

static void be_redirected_and_resume(rig *self, rig_player *player) {
    join(self, player, (tbx_client_options){.create = true});
    REQUIRE(player->transport.port != 0 && tbx_client_pause(player->client, true));
    tbx_client_ready(player->client, true);
    rig_take(self, (fuzz_step){RIG_HANG_UP});
    fuzz_add_step(&self->wires[0].down,
                  (fuzz_step){CLIENT_ARRIVAL, TBX_ARRIVAL_UNLINKED * TBX_CHANNEL_COUNT});
    play(self, player, 4);
    REQUIRE(tbx_client_stats(player->client)->resumes == 1);
}

static void watch_until_drained(rig *self, rig_player *player) {
    join(self, player, (tbx_client_options){.spectate = true});
    REQUIRE(tbx_client_follow(player->client, tbx_client_match(self->honest_player.client)->you));
    tbx_client_pause(player->client, true);
    tbx_client_send(player->client, "echo", some_data());
    rig_take(self, (fuzz_step){RIG_DRAIN});
    play(self, player, 2);
}

static void list(rig *self, rig_player *player) {
    join(self, player, (tbx_client_options){.list = true});
    REQUIRE(tbx_client_listing(player->client, 0));
}

static void bring_a_token_and_a_code(rig *self, rig_player *player) {
    rig_take(self, (fuzz_step){RIG_REQUIRE_TOKENS});
    rig_take(self, (fuzz_step){RIG_TICK, 2});
    join(self, player,
         (tbx_client_options){.token = RIG_TOKEN,
                              .match = tbx_client_match(self->honest_player.client)->code});
    REQUIRE(tbx_client_status(player->client) == TBX_CONNECTED);
}

void rig_play_sessions(const tbx_game *game, struct tbx_recorder *recorder,
                       void (*save)(rig *self, rig_player *player)) {
    void (*const sessions[])(rig *, rig_player *) = {
        play_a_round, talk_to_the_rules,       be_redirected_and_resume, watch_until_drained,
        list,         bring_a_token_and_a_code};
    for (size_t index = 0; index < TBX_COUNT(sessions); index++) {
        rig *self = rig_open(game, recorder);
        rig_player player;
        sessions[index](self, &player);
        if (save) save(self, &player);
        rig_unplug(&player);
        rig_close(self);
    }
}
