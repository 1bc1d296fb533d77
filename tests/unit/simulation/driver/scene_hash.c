// Steps a scene with every kind of wall and mover, and prints a hash of every tick. It needs only the motion
// code and the C library, so that the determinism test can also build it for WebAssembly and for other
// processors.
#include "base/random.h"
#include "motion/placement.h"
#include "motion/polygon.h"
#include "motion/scene_step.h"

#include <inttypes.h>
#include <stdio.h>

enum { RATE = 77, ACTORS = 120, TICKS = 1500 };

static tbx_random dice = {7};
static tbx_fields fields[ACTORS];
static tbx_input inputs[ACTORS];
static tbx_actor actors[ACTORS];

static int64_t roll(int64_t low, int64_t high) {
    return tbx_random_between(&dice, low, high);
}

static tbx_vec roll_place(void) {
    tbx_fixed x = roll(50 * TBX_PX, 950 * TBX_PX);
    return tbx_xy(x, roll(50 * TBX_PX, 500 * TBX_PX));
}

static void build_walls(tbx_solids *walls) {
    tbx_vec ground[23] = {[21] = {{1000 * TBX_PX, 700 * TBX_PX}}, [22] = {{0, 700 * TBX_PX}}};
    for (int index = 0; index <= 20; index++)
        ground[index] = tbx_xy(TBX_PX * 50 * index, roll(560 * TBX_PX, 640 * TBX_PX));
    tbx_solids_add_polygon(walls, ground, (tbx_polygon){0, TBX_COUNT(ground), true});
    for (int index = 0; index < 18; index++) {
        tbx_vec at = roll_place(), points[3];
        for (int corner = 0; corner < 3; corner++) {
            points[corner].x = at.x + roll(0, 70 * TBX_PX);
            points[corner].y = at.y + roll(0, 40 * TBX_PX);
        }
        if (index % 3)
            tbx_solids_add_polygon(walls, points, (tbx_polygon){0, 3, index % 2, index % 4 == 0});
        else
            tbx_solids_add(walls,
                           (tbx_solid){tbx_box_at(at, tbx_xy(30 * TBX_PX, 30 * TBX_PX)), .round = index % 2});
    }
    tbx_solids_finish(walls);
}

static tbx_fields roll_fields(int slot) {
    tbx_fields own = tbx_default_fields(RATE);
    own.radius = slot % 3 ? 0 : roll(3 * TBX_PX, 12 * TBX_PX);
    own.w = own.radius ? 2 * own.radius : roll(4 * TBX_PX, 24 * TBX_PX);
    own.h = own.radius ? 2 * own.radius : roll(4 * TBX_PX, 24 * TBX_PX);
    own.solid = slot < 3 ? slot + 1 : TBX_SOLID_NO;
    own.mass = slot % 4 ? roll(TBX_ONE / 2, 5 * TBX_ONE) : 0;
    own.bounciness = slot % 2 ? roll(0, TBX_ONE) : 0;
    own.drag = tbx_unit_in(TBX_UNIT_DECAY, slot % 5 ? 0.3 : 0, RATE);
    own.gravity = tbx_unit_in(TBX_UNIT_ACCELERATION, slot % 7 && !own.solid ? 1013 : 0, RATE);
    own.on_wall = own.solid || slot % 11 == 0 ? TBX_BOUNCE : TBX_SLIDE;
    if (slot % 6 != 5) return own;
    own.control = own.gravity ? TBX_CONTROL_PLATFORMER : TBX_CONTROL_TOP_DOWN;
    own.speed = own.jump = tbx_unit_in(TBX_UNIT_SPEED, 411, RATE);
    own.step_height = 5 * TBX_PX;
    return own;
}

static void place(tbx_actor *actor, tbx_scene *scene) {
    actor->body = (tbx_body){roll_place()};
    actor->body.velocity.x = roll(-TBX_PX, TBX_PX) * (actor->fields->solid ? 2 : 30);
    actor->body.velocity.y = roll(-TBX_PX, TBX_PX);
    actor->life = tbx_settle(&actor->body, actor->fields, scene) ? TBX_LIFE_DEAD : TBX_LIFE_ALIVE;
}

static void end_actor(void *context, tbx_actor *actor, tbx_step_result result) {
    (void)context, (void)result;
    actor->life = TBX_LIFE_DEAD;
}

int main(void) {
    tbx_solids walls = {0};
    tbx_contacts contacts = {0};
    tbx_scene scene = {
        .version = TBX_SIMULATION_VERSION, .max_work = SIZE_MAX, .any_solid = true, .any_body = true};
    build_walls(&walls);
    tbx_scene_set(&scene, (tbx_box){.max = tbx_xy(1000 * TBX_PX, 700 * TBX_PX)}, &walls, NULL, RATE);
    for (int slot = 0; slot < ACTORS; slot++) {
        fields[slot] = roll_fields(slot);
        actors[slot] = (tbx_actor){slot + 1, .mover = true, .fields = &fields[slot],
                                   .input = fields[slot].control ? &inputs[slot] : NULL};
        place(&actors[slot], &scene);
    }
    uint64_t hash = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick % 10 == 0) place(&actors[roll(3, ACTORS - 1)], &scene);
        tbx_input *input = &inputs[roll(0, ACTORS - 1)];
        input->move_x = (int16_t)roll(-TBX_ONE, TBX_ONE);
        input->move_y = (int16_t)roll(-TBX_ONE, TBX_ONE);
        input->buttons ^= TBX_BUTTON_JUMP;
        scene.work = 0;
        tbx_scene_step(&scene, (tbx_actors){actors, ACTORS, sizeof *actors}, &contacts,
                       &(tbx_step_listener){.end = end_actor});
        for (const tbx_actor *actor = actors; actor < actors + ACTORS; actor++)
            hash = tbx_hash(tbx_hash(tbx_hash(hash, actor->body.at.x), actor->body.at.y), actor->stopped);
    }
    printf("%016" PRIx64 "\n", hash);
    tbx_contacts_free(&contacts);
    tbx_scene_free(&scene);
    tbx_solids_free(&walls);
    return 0;
}
