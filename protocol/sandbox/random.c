// math.random and math.randomseed, from the sandbox's seed and nothing else.
#include "library.h"

#include <string.h>

// From 0 to `span`, both included, without bias however large it is.
static uint64_t draw_up_to(tbx_random *random, uint64_t span) {
    uint64_t mask = span;
    for (int shift = 1; shift < 64; shift *= 2) mask |= mask >> shift;
    uint64_t drawn = 0;
    do drawn = tbx_random_next(random) & mask;
    while (drawn > span);
    return drawn;
}

static int draw(lua_State *lua) {
    tbx_random *random = &tbx_sandbox_of(lua)->random;
    int count = lua_gettop(lua);
    if (count > 2) return luaL_error(lua, "wrong number of arguments");
    if (count == 0) {
        lua_pushnumber(lua, (lua_Number)(tbx_random_next(random) >> 11) * 0x1p-53);
        return 1;
    }
    lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer high = luaL_checkinteger(lua, count);
    if (count == 1 && high == 0) {
        low = LUA_MININTEGER;
        high = LUA_MAXINTEGER;
    }
    luaL_argcheck(lua, low <= high, count, "interval is empty");
    uint64_t drawn = (uint64_t)low + draw_up_to(random, (uint64_t)high - (uint64_t)low);
    lua_pushinteger(lua, (lua_Integer)drawn);
    return 1;
}

static uint64_t check_seed(lua_State *lua) {
    int is_whole = 0;
    uint64_t seed = (uint64_t)lua_tointegerx(lua, 1, &is_whole);
    if (is_whole) return seed;
    double number = luaL_checknumber(lua, 1);
    memcpy(&seed, &number, sizeof seed);
    return seed;
}

// Returns two integers that restore the sequence when given back. With no argument, that is all it does.
static int reseed(lua_State *lua) {
    tbx_random *random = &tbx_sandbox_of(lua)->random;
    if (!lua_isnone(lua, 1)) {
        uint64_t seed = check_seed(lua);
        lua_Integer extra = luaL_optinteger(lua, 2, 0);
        random->state = extra ? tbx_hash(tbx_hash(0, seed), (uint64_t)extra) : seed;
    }
    lua_pushinteger(lua, (lua_Integer)random->state);
    lua_pushinteger(lua, 0);
    return 2;
}

const luaL_Reg tbx_random_functions[] = {{"random", draw}, {"randomseed", reseed}, {NULL, NULL}};
