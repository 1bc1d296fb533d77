// Whole matches of random walls, moving solids and movers: no mover may end a tick in a solid.
#include "files/files.h"
#include "rules/rules.h"
#include "support/scratch.h"
#include "trial.h"

#include <stdio.h>

enum { SEEDS = 120, TICKS = 150 };

static void load(int seed, bool calm, tbx_game *game) {
    char source[8192];
    tbx_bytes maker = {0};
    tbx_error error;
    assert_true(tbx_file_read(RANDOM_SOLIDS, sizeof source / 2, &maker, &error));
    snprintf(source, sizeof source, "return (function() %s end)()(%d, %s)", (const char *)maker.items, seed,
             calm ? "true" : "false");
    free(maker.items);
    scratch_write("game.lua", source);
    if (!tbx_game_load(scratch_folder(), game, &error)) fail_msg("%s", error.text);
}

static void check_mover(const tbx_match *match, const tbx_entity *mover) {
    tbx_box box = tbx_entity_box(mover), bounds = match->level->bounds;
    TBX_EACH (tbx_solid, wall, &match->level->walls) HOLDS(wall->one_way || !tbx_overlap(&box, &wall->box));
    TBX_EACH (tbx_entity, solid, &match->world.entities) {
        if (!tbx_is_alive(solid) || solid->fields->solid != TBX_SOLID_YES) continue;
        tbx_box solid_box = tbx_entity_box(solid);
        HOLDS(!tbx_overlap(&box, &solid_box));
    }
    if (mover->fields->on_edge == TBX_WRAP) box.min = box.max = tbx_box_centre(box);
    HOLDS(box.min.x >= 0 && box.min.y >= 0 && box.max.x <= bounds.max.x && box.max.y <= bounds.max.y);
}

// Returns how many times a living mover was checked.
static int play(int seed, bool calm) {
    tbx_game game;
    load(seed, calm, &game);
    tbx_match *match = tbx_match_start(&game, &(tbx_match_options){0});
    tbx_player *player = tbx_match_join(match, &(tbx_joiner){.name = "a"});
    uint32_t player_teleports = tbx_player_entity(match, player)->teleports;
    tbx_match_skip_to_playing(match);
    int checked = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        tbx_vec stick = roll_vec(-TBX_ONE, TBX_ONE);
        if (tick % 7 == 0)
            player->input = (tbx_input){(int16_t)stick.x, (int16_t)stick.y, .buttons = (uint32_t)roll(0, 3)};
        tbx_match_tick(match);
        HOLDS(!match->failure);
        TBX_EACH (tbx_entity, entity, &match->world.entities) {
            if (!tbx_is_alive(entity) || entity->fields->solid) continue;
            check_mover(match, entity);
            if (calm) HOLDS(entity->teleports == (entity->player ? player_teleports : 1));
            checked++;
        }
    }
    tbx_match_free(match);
    tbx_game_free(&game);
    return checked;
}

TEST(no_mover_ends_a_tick_in_a_solid_or_out_of_the_world) {
    int checked = 0;
    FOR_EACH_SEED(SEEDS) checked += play(seed, false);
    assert_true(checked > SEEDS * TICKS * 5);
}

// Depenetration would hide any mistake in stopping and pushing, so it must not be needed here.
TEST(where_nothing_appears_no_mover_needs_moving_to_a_free_place) {
    int checked = 0;
    FOR_EACH_SEED(SEEDS) checked += play(seed, true);
    assert_true(checked > SEEDS * TICKS * 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_mover_ends_a_tick_in_a_solid_or_out_of_the_world),
        cmocka_unit_test(where_nothing_appears_no_mover_needs_moving_to_a_free_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
