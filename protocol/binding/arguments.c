// Checking what a script passes, with errors that say what was expected.
#include "binding/binding.h"

#include "motion/steer.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tbx_raise(lua_State *lua, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tbx_sandbox_charge(lua, 100);
    luaL_error(lua, "%s", text);
    abort();
}

void tbx_raise_unknown(lua_State *lua, const char *what, const tbx_suggestion *suggestion) {
    tbx_raise(lua, "unknown %s \"%.80s\"%s", what, suggestion->wanted, tbx_suggestion_hint(suggestion).text);
}

void tbx_consider_charged(lua_State *lua, tbx_suggestion *suggestion, const char *known) {
    tbx_sandbox_charge(lua, 2 + (int64_t)(strnlen(suggestion->wanted, 40) * strnlen(known, 40)) / 4);
    tbx_suggestion_consider(suggestion, known);
}

static _Noreturn void refuse(lua_State *lua, int index, const char *what, const char *expected) {
    tbx_error error;
    tbx_value_refuse(tbx_value_at(lua, index), expected, &error);
    tbx_raise(lua, "%s: %.400s", what, error.text);
}

void tbx_check_table(lua_State *lua, int index, const char *what) {
    if (!lua_istable(lua, index)) refuse(lua, index, what, "a table");
}

int64_t tbx_check_number(lua_State *lua, int index, const char *what, const tbx_field_def *row) {
    tbx_error error;
    int64_t value;
    if (tbx_value_convert(tbx_value_at(lua, index), row, tbx_rate_of(lua), &value, &error)) return value;
    tbx_raise(lua, "%s: %.400s", what, error.text);
}

double tbx_check_finite(lua_State *lua, int index, const char *what) {
    if (lua_type(lua, index) != LUA_TNUMBER || !isfinite(lua_tonumber(lua, index)))
        refuse(lua, index, what, "a finite number");
    return lua_tonumber(lua, index);
}

tbx_fixed tbx_check_coordinate(lua_State *lua, int index, const char *what) {
    return tbx_check_number(lua, index, what, &tbx_coordinate_row);
}

tbx_fixed tbx_check_speed(lua_State *lua, int index, const char *what) {
    return tbx_check_number(lua, index, what, &tbx_field_table[TBX_FIELD_vx]);
}

const char *tbx_check_name(lua_State *lua, int index, const char *what, size_t most) {
    tbx_error error;
    tbx_sandbox_charge(lua, 5);
    const char *name = tbx_value_name(lua, index, most, &error);
    if (!name) tbx_raise(lua, "%s: %.400s", what, error.text);
    return name;
}

static const char *check_text(lua_State *lua, int index, const char *what) {
    if (lua_type(lua, index) != LUA_TSTRING) refuse(lua, index, what, "a name");
    return lua_tostring(lua, index);
}

int tbx_check_among(lua_State *lua, int index, const char *what, const char *const *names, size_t count) {
    tbx_suggestion suggestion = {check_text(lua, index, what)};
    tbx_sandbox_charge(lua, 2 + (int64_t)count / 3);
    for (size_t place = 0; place < count; place++)
        if (strcmp(names[place], suggestion.wanted) == 0) return (int)place;
    for (size_t place = 0; place < count; place++) tbx_consider_charged(lua, &suggestion, names[place]);
    tbx_raise_unknown(lua, what, &suggestion);
}

static int check_listed(lua_State *lua, int index, const char *what, const tbx_texts *names) {
    return tbx_check_among(lua, index, what, (const char *const *)names->items, names->count);
}

uint16_t tbx_check_kind(lua_State *lua, int index) {
    return (uint16_t)check_listed(lua, index, "kind", tbx_script_of(lua)->vocabulary.kinds);
}

uint8_t tbx_check_team(lua_State *lua, int index) {
    if (!lua_toboolean(lua, index)) return 0;
    return (uint8_t)(1 + check_listed(lua, index, "team", tbx_script_of(lua)->vocabulary.teams));
}

int tbx_check_button(lua_State *lua, int index) {
    return check_listed(lua, index, "button", tbx_script_of(lua)->vocabulary.buttons);
}

tbx_kind_set tbx_check_kinds(lua_State *lua, int index) {
    tbx_kind_set set = {0};
    index = lua_absindex(lua, index);
    tbx_unwrap_constant(lua, index);
    if (!lua_istable(lua, index)) {
        tbx_kind_set_add(&set, tbx_check_kind(lua, index));
        return set;
    }
    for (lua_Integer place = 1; lua_rawgeti(lua, index, place) != LUA_TNIL; place++, lua_pop(lua, 1))
        tbx_kind_set_add(&set, tbx_check_kind(lua, -1));
    lua_pop(lua, 1);
    return set;
}

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t place = 0; place < count; place++)
        if (names[place][0] == name[0] && strcmp(names[place], name) == 0) return true;
    return false;
}

// This walk is not charged: Lua's key order differs between processes, so the cost of an early exit would
// too. The walk is short.
bool tbx_has_only_keys(lua_State *lua, int index, const char *const *names, size_t count) {
    size_t found = 0;
    index = lua_absindex(lua, index);
    for (lua_pushnil(lua); tbx_sandbox_next(lua, index); lua_pop(lua, 1)) {
        if (++found <= count && lua_type(lua, -2) == LUA_TSTRING &&
            is_among(lua_tostring(lua, -2), names, count))
            continue;
        lua_pop(lua, 2);
        return false;
    }
    tbx_sandbox_charge(lua, 10 + 8 * (int64_t)found);
    return true;
}

void tbx_check_keys(lua_State *lua, int index, const char *const *names, size_t count) {
    luaL_checktype(lua, index, LUA_TTABLE);
    tbx_unwrap_constant(lua, index);
    if (tbx_has_only_keys(lua, index, names, count)) return;
    // Check the keys in sorted order, so that the error always names the same one.
    for (lua_Integer keys = tbx_sandbox_push_keys(lua, index), place = 1; place <= keys;
         place++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, place);
        tbx_check_among(lua, -1, "key", names, count);
    }
    lua_pop(lua, 1);
}

bool tbx_is_entity(lua_State *lua, int index, uint32_t *id) {
    const tbx_ref *handle = luaL_testudata(lua, index, TBX_ENTITY_CLASS);
    if (handle) *id = handle->id;
    return handle != NULL;
}

bool tbx_push_field(lua_State *lua, int index, const char *name) {
    index = lua_absindex(lua, index);
    lua_pushstring(lua, name);
    return lua_rawget(lua, index) != LUA_TNIL;
}

void tbx_push_px(lua_State *lua, tbx_fixed length) {
    lua_pushnumber(lua, tbx_to_px(length));
}

void tbx_push_speed(lua_State *lua, tbx_fixed step_velocity) {
    lua_pushnumber(lua, tbx_unit_out(TBX_UNIT_SPEED, step_velocity, tbx_rate_of(lua)));
}

void tbx_push_stick(lua_State *lua, int16_t x, int16_t y, tbx_axis axis) {
    tbx_push_px(lua, tbx_stick(tbx_xy(x, y), TBX_PX).on[axis]);
}

void tbx_push_facing(lua_State *lua, const tbx_actor *actor, tbx_axis axis) {
    tbx_vec facing = tbx_facing(&actor->body, actor->fields, tbx_actor_input(actor));
    lua_pushnumber(lua, (double)facing.on[axis] / (double)TBX_ONE);
}

void tbx_set_field(lua_State *lua, tbx_fields *fields, int field, int value) {
    tbx_error error;
    tbx_value given =
        lua_isnil(lua, value) ? (tbx_value){TBX_VALUE_BOOLEAN, 0, NULL} : tbx_value_at(lua, value);
    if (!tbx_field_set(fields, field, given, tbx_rate_of(lua), &error))
        tbx_raise(lua, "%s: %.400s", tbx_field_table[field].name, error.text);
}

void tbx_charge_world(lua_State *lua, size_t work_before) {
    size_t *work = &tbx_script_of(lua)->scene->work, done = *work - work_before;
    *work = work_before;
    tbx_sandbox_charge(lua, 5 + (int64_t)done / 4);
}

void tbx_define_class(lua_State *lua, const char *name, const luaL_Reg *metamethods) {
    luaL_newmetatable(lua, name);
    lua_pushstring(lua, name);
    lua_setfield(lua, -2, "__metatable");
    lua_insert(lua, -2);
    luaL_setfuncs(lua, metamethods, 1);
    lua_pop(lua, 1);
}
