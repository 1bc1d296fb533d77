// A game written against the 0.1.0 header. It plays game/, and aborts at the first thing that is wrong.
// Usage: player ADDRESS [SERVER_KEY TOKEN]
#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <tickbox.h>
#include <time.h>

static tbx_client *client;

static void next_frame(void) {
    static int frames;
    nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    frames++;
    assert(frames < 15000);
    if (tbx_client_update(client) == TBX_CLOSED) fprintf(stderr, "closed: %s\n", tbx_client_reason(client));
}

static const tbx_entity_info *you(void) {
    const tbx_match_info *match = tbx_client_match(client);
    return match ? tbx_client_find(client, match->you) : NULL;
}

static const tbx_event_info *next_event(tbx_event_kind type) {
    for (;;) {
        next_frame();
        assert(tbx_client_status(client) != TBX_CLOSED);
        const tbx_event_info *event;
        for (size_t index = 0; (event = tbx_client_event(client, index)); index++)
            if (event->type == type) return event;
    }
}

static void join(tbx_client_options options) {
    uint8_t buffer[64];
    options.options = tbx_data_pack(buffer, sizeof buffer, &(tbx_field){"class", .text = "archer"}, 1);
    client = tbx_client_connect(&options);
    while (!you() || !you()->grounded || tbx_client_match(client)->state != TBX_STATE_PLAYING) {
        next_frame();
        assert(tbx_client_status(client) != TBX_CLOSED);
    }
}

static void read_world(void) {
    const tbx_match_info *match = tbx_client_match(client);
    assert(strcmp(match->game, "walk") == 0 && match->w == 400 && match->tick_rate == 60);
    assert(match->leader == match->you && tbx_data_number(match->shared, "wave", 0) == 3);

    const tbx_entity_info *player = you();
    char text[16] = "";
    tbx_data_text(player->shared, "class", text, sizeof text);
    assert(strcmp(player->name, "Ada") == 0 && strcmp(text, "archer") == 0);
    assert(player->x == 20 && player->h == 30 && player->color == 0xff3300 && player->health == 3);
    assert(player->team == 1 && player->is_you && player->can_jump && !player->can_dash);

    assert(tbx_client_wall(client, 0)->y == 180 && !tbx_client_wall(client, 1));
    assert(strcmp(tbx_client_team(client, 1)->name, "blue") == 0);
    assert(strcmp(tbx_client_button_name(client, 2), "fire") == 0);
}

static void play(void) {
    tbx_client_move(client, 1, 0);
    const tbx_event_info *event = next_event(TBX_EVENT_PICKUP);
    assert(event->entity == you()->id && event->value == 10);

    tbx_client_aim(client, 0, -1);
    tbx_client_button(client, "fire", true);
    event = next_event(TBX_EVENT_CUSTOM);
    assert(strcmp(event->name, "fire") == 0 && tbx_data_number(event->data, NULL, 0) == -1);
    assert(tbx_client_stats(client)->inputs_confirmed > 0 && tbx_client_stats(client)->packets_rejected == 0);

    uint8_t buffer[16];
    tbx_item item = {TBX_ITEM_TEXT, .bytes = "hi", .size = 2};
    tbx_client_send(client, "echo", tbx_data_build(buffer, sizeof buffer, &item, 1));
    tbx_data echoed = next_event(TBX_EVENT_CUSTOM)->data;
    bool has_item = tbx_data_next(&echoed, &item);
    assert(has_item && item.type == TBX_ITEM_TEXT && item.size == 2 && memcmp(item.bytes, "hi", 2) == 0);

    tbx_client_pause(client, true);
    event = next_event(TBX_EVENT_STATE);
    assert(event->value == TBX_STATE_PAUSED && event->other == TBX_STATE_PLAYING);
}

int main(int argc, char **argv) {
    tbx_client_options options = {.address = argv[1], .name = "Ada", .create = true, .timeout = 30};
    if (argc == 4) {
        options.server_key = argv[2];
        options.token = argv[3];
    }
    join(options);
    read_world();
    play();
    tbx_client_leave(client);
    while (tbx_client_status(client) != TBX_CLOSED) next_frame();
    puts(tbx_client_reason_code(client));
    tbx_client_free(client);
    return 0;
}
