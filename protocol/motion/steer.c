#include "motion/steer.h"

#include "motion/wide.h"

#include <float.h>

// Scales the stick up first, since its length is too coarse to divide by.
static tbx_vec toward(tbx_vec stick, tbx_fixed length) {
    tbx_vec fine = tbx_xy(stick.x * 16384, stick.y * 16384);
    return tbx_scale(fine, length, tbx_length(fine));
}

tbx_vec tbx_stick(tbx_vec stick, tbx_fixed length) {
    if (stick.x * stick.x + stick.y * stick.y > TBX_ONE * TBX_ONE) return toward(stick, length);
    return tbx_xy(tbx_divide(stick.x * length, TBX_ONE), tbx_divide(stick.y * length, TBX_ONE));
}

void tbx_pack_stick(double x, double y, int16_t *packed_x, int16_t *packed_y) {
    const double most = 3;
    double size_x = x < 0 ? -x : x, size_y = y < 0 ? -y : y, longest = size_x > size_y ? size_x : size_y;
    bool usable = size_x <= DBL_MAX && size_y <= DBL_MAX;
    double scale = (double)TBX_ONE * (longest > most ? most / longest : 1);
    *packed_x = (int16_t)(usable ? tbx_round(x * scale) : 0);
    *packed_y = (int16_t)(usable ? tbx_round(y * scale) : 0);
}

static tbx_vec heading_of(const tbx_body *body) {
    return tbx_is_zero(body->heading) ? tbx_xy(TBX_ONE, 0) : body->heading;
}

tbx_vec tbx_facing(const tbx_body *body, const tbx_fields *fields, const tbx_input *input) {
    if (fields->facing == TBX_FACING_NONE) return tbx_xy(0, 0);
    tbx_vec aim = tbx_xy(input->aim_x, input->aim_y);
    return toward(fields->facing == TBX_FACING_AIM && !tbx_is_zero(aim) ? aim : heading_of(body), TBX_ONE);
}

static tbx_vec approach(tbx_vec from, tbx_vec to, tbx_fixed step) {
    tbx_vec gap = tbx_sub(to, from);
    tbx_fixed distance = step ? tbx_length(gap) : 0;
    return distance <= step ? to : tbx_add(from, tbx_scale(gap, step, distance));
}

// Moves the velocity toward `wanted`, along x alone when `sideways`.
static void run(tbx_body *body, tbx_vec wanted, tbx_fixed step, bool sideways) {
    if (sideways) wanted.y = body->velocity.y;
    body->velocity = approach(body->velocity, wanted, step);
}

static void count_down(int64_t *ticks) {
    if (*ticks > 0) --*ticks;
}

static void jump(tbx_body *body, const tbx_fields *fields, bool pressed) {
    if (body->grounded) {
        body->coyote_ticks = fields->coyote;
        body->air_jumps_used = 0;
    }
    bool footing = body->grounded || body->coyote_ticks > 0;
    bool from_ground = footing && (pressed || body->jump_buffer_ticks > 0);
    bool from_air = !footing && pressed && body->air_jumps_used < fields->air_jumps;
    if (!body->grounded) count_down(&body->coyote_ticks);
    count_down(&body->jump_buffer_ticks);

    if (from_ground || from_air) {
        body->velocity.y = -fields->jump;
        body->jumped = true;
        body->air_jumps_used += from_air;
        body->coyote_ticks = body->jump_buffer_ticks = body->dash_ticks = 0;
        body->jumping = fields->jump_cut > 0;
    } else if (pressed) {
        body->jump_buffer_ticks = fields->jump_buffer;
    } else if (body->velocity.y >= 0) {
        body->jumping = false;
    } else if (body->jumping && !(body->held & TBX_BUTTON_JUMP)) {
        body->velocity.y = tbx_divide(body->velocity.y * (TBX_ONE - fields->jump_cut), TBX_ONE);
        body->jumping = false;
    }
}

// Returns whether it dashes this tick, which suspends running and gravity.
static bool dash(tbx_body *body, const tbx_fields *fields, bool pressed) {
    if (pressed && fields->dash && body->dash_wait_ticks == 0) {
        body->dash_ticks = fields->dash_time;
        body->dash_wait_ticks = fields->dash_time + fields->dash_cooldown;
    }
    count_down(&body->dash_wait_ticks);
    if (body->dash_ticks == 0) return false;
    body->dash_ticks--;
    body->velocity = toward(heading_of(body), fields->dash);
    return true;
}

void tbx_note_held(tbx_body *body, const tbx_fields *fields, const tbx_input *input) {
    uint32_t used = (fields->jump ? TBX_BUTTON_JUMP : 0) | (fields->dash ? TBX_BUTTON_DASH : 0);
    if (fields->control == TBX_CONTROL_NONE) used = 0;
    body->held = fields->controller ? input->buttons : input->buttons & used;
}

static bool obey(tbx_body *body, const tbx_fields *fields, const tbx_input *input) {
    bool sideways = fields->control == TBX_CONTROL_PLATFORMER;
    tbx_vec stick = tbx_xy(input->move_x, sideways ? 0 : input->move_y);
    int64_t was_held = body->held;
    tbx_note_held(body, fields, input);
    int64_t pressed = body->held & ~was_held;

    bool idle = tbx_is_zero(stick);
    if (!idle && body->dash_ticks == 0 && (fields->dash || fields->facing)) body->heading = stick;
    tbx_fixed step = idle && fields->friction ? fields->friction : fields->acceleration;
    run(body, tbx_stick(stick, fields->speed), step, sideways);
    if (fields->jump) jump(body, fields, pressed & TBX_BUTTON_JUMP);
    return dash(body, fields, pressed & TBX_BUTTON_DASH);
}

static void coast(tbx_body *body, const tbx_fields *fields) {
    bool falls = fields->gravity != 0;
    if (fields->friction && (!falls || body->grounded)) run(body, tbx_xy(0, 0), fields->friction, falls);
    if (fields->facing && !tbx_is_zero(body->velocity))
        body->heading = tbx_scale(body->velocity, TBX_ONE, tbx_length(body->velocity));
}

static tbx_vec capped(tbx_vec velocity, tbx_fixed most) {
    return tbx_xy(tbx_clamp(velocity.x, -most, most), tbx_clamp(velocity.y, -most, most));
}

// Drag alone never brings a velocity to zero, so one that is too slow to see is dropped.
static void apply_drag(tbx_body *body, int64_t drag) {
    body->velocity = tbx_times(body->velocity, TBX_FINE_ONE - drag);
    if (tbx_longer_side(body->velocity) < TBX_PX / 1024) body->velocity = tbx_xy(0, 0);
}

void tbx_steer(tbx_body *body, const tbx_fields *fields, const tbx_input *input, tbx_fixed max_speed) {
    if (fields->drag) apply_drag(body, fields->drag);
    bool dashing = false;
    if (fields->control == TBX_CONTROL_NONE)
        coast(body, fields);
    else
        dashing = obey(body, fields, input);

    if (!dashing) body->velocity.y += fields->gravity;
    if (fields->max_fall) body->velocity.y = tbx_min(body->velocity.y, fields->max_fall);
    body->velocity = capped(body->velocity, max_speed);
}

void tbx_apply_impulse(tbx_body *body, const tbx_fields *fields, tbx_vec impulse, tbx_fixed max_speed) {
    tbx_vec fading = tbx_xy(fields->control == TBX_CONTROL_NONE ? 0 : impulse.x,
                            fields->control == TBX_CONTROL_TOP_DOWN ? impulse.y : 0);
    body->velocity = capped(tbx_add(body->velocity, tbx_sub(impulse, fading)), max_speed);
    body->jumping = false;
    if (body->velocity.y < 0) {
        body->grounded = false;
        body->coyote_ticks = 0;
    }
    if (tbx_is_zero(fading)) return;
    body->push = capped(tbx_add(body->push, fading), max_speed);
    body->push_ticks = tbx_max(fields->impulse_time, 1);
}
