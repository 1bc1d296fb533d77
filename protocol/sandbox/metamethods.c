// The dispatcher: metamethods that call the script's own, or do what Lua does for a table that has none.
#include "budget.h"
#include "metatables.h"

#include <string.h>

enum { MAX_CHAIN = 2000 }; // of `__index` or `__newindex` tables, as in Lua

// Makes a trampoline from a resolver. A resolver returns the script's handler and its first operand; or nil
// and the result. Trampolines are in Lua because only a tail call leaves no frame: a call from C would halve
// the depth to which handlers can nest, and take the place of the caller in `error(message, 2)`.
static const char TRAMPOLINES[] = "local resolve, has_value = ... "
                                  "if has_value then return function(a, b, value) "
                                  "  local handler, first = resolve(a, b, value) "
                                  "  if handler then return handler(first, b, value) end "
                                  "end end "
                                  "return function(a, b) "
                                  "  local handler, first = resolve(a, b) "
                                  "  if handler then return handler(first, b) end "
                                  "  return first "
                                  "end";

// The instructions of each path through a trampoline, which the script does not pay for.
enum { RESULT_PATH = 6, HANDLER_PATH = 9, STORED_PATH = 7, STORE_HANDLER_PATH = 11 };

typedef struct {
    const char *name;
    lua_CFunction resolve;
    const char *action; // of an operator, for its error
} event;

static const event *event_of(lua_State *lua) {
    return lua_touserdata(lua, lua_upvalueindex(1));
}

// Raises the message on top of the stack, at the line that ran the trampoline.
static int raise_at_operator(lua_State *lua) {
    luaL_where(lua, 2);
    lua_insert(lua, -2);
    lua_concat(lua, 2);
    return lua_error(lua);
}

static const char *type_name(lua_State *lua, int index) {
    bool can_be_named = lua_istable(lua, index) || lua_isuserdata(lua, index);
    if (can_be_named && tbx_get_metafield(lua, index, "__name") == LUA_TSTRING) return lua_tostring(lua, -1);
    return luaL_typename(lua, index);
}

static int refuse_operand(lua_State *lua, const char *action, int index) {
    const char *type = type_name(lua, lua_absindex(lua, index));
    lua_pushfstring(lua, "attempt to %s a %s value", action, type);
    return raise_at_operator(lua);
}

// Returns the handler on top of the stack to the trampoline.
static int return_handler(lua_State *lua, int path) {
    if (!lua_isfunction(lua, -1)) {
        if (tbx_get_metafield(lua, -1, "__call") == LUA_TNIL) return refuse_operand(lua, "call", -1);
        lua_pop(lua, 1);
    }
    lua_pushvalue(lua, 1);
    tbx_budget_refund(lua, path);
    return 2;
}

// Returns the result on top of the stack to the trampoline.
static int return_result(lua_State *lua) {
    lua_pushnil(lua);
    lua_pushvalue(lua, -2);
    tbx_budget_refund(lua, RESULT_PATH);
    return 2;
}

// A first operand that is no table has had its turn: a string's `__add` passes on to the second operand's.
static bool push_operator_handler(lua_State *lua, const char *name) {
    return (lua_istable(lua, 1) && tbx_get_metafield(lua, 1, name) != LUA_TNIL) ||
           tbx_get_metafield(lua, 2, name) != LUA_TNIL;
}

static int resolve_operator(lua_State *lua) {
    if (push_operator_handler(lua, event_of(lua)->name)) return return_handler(lua, HANDLER_PATH);
    return refuse_operand(lua, event_of(lua)->action, lua_isstring(lua, 1) ? 2 : 1);
}

static int resolve_equal(lua_State *lua) {
    if (push_operator_handler(lua, "__eq")) return return_handler(lua, HANDLER_PATH);
    lua_pushboolean(lua, false); // Lua asks only about two different tables
    return return_result(lua);
}

static int refuse_comparison(lua_State *lua) {
    const char *first = type_name(lua, 1), *second = type_name(lua, 2);
    if (strcmp(first, second) == 0)
        lua_pushfstring(lua, "attempt to compare two %s values", first);
    else
        lua_pushfstring(lua, "attempt to compare %s with %s", first, second);
    return raise_at_operator(lua);
}

static int resolve_less(lua_State *lua) {
    return push_operator_handler(lua, "__lt") ? return_handler(lua, HANDLER_PATH) : refuse_comparison(lua);
}

static int return_negation(lua_State *lua, int status, lua_KContext unused) {
    (void)status, (void)unused;
    lua_pushboolean(lua, !lua_toboolean(lua, -1));
    return return_result(lua);
}

// Without `__le`, a <= b is not (b < a), as in Lua's default build.
static int resolve_less_or_equal(lua_State *lua) {
    if (push_operator_handler(lua, "__le")) return return_handler(lua, HANDLER_PATH);
    if (tbx_get_metafield(lua, 2, "__lt") == LUA_TNIL && tbx_get_metafield(lua, 1, "__lt") == LUA_TNIL)
        return refuse_comparison(lua);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, 1);
    lua_callk(lua, 2, 1, 0, return_negation);
    return return_negation(lua, LUA_OK, 0);
}

static int resolve_length(lua_State *lua) {
    if (tbx_get_metafield(lua, 1, "__len") != LUA_TNIL) return return_handler(lua, HANDLER_PATH);
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, 1));
    return return_result(lua);
}

static int resolve_close(lua_State *lua) {
    if (tbx_get_metafield(lua, 1, "__close") != LUA_TNIL) return return_handler(lua, HANDLER_PATH);
    lua_pushliteral(lua, "a to-be-closed variable got a non-closable value");
    return raise_at_operator(lua);
}

// Follows `name` from the first argument, which it replaces with each table on the way. Returns true with a
// handler pushed. Returns false with the key's value pushed, at a table that has the key or ends the chain.
static bool follow_chain(lua_State *lua, const char *name) {
    for (int length = 0; length < MAX_CHAIN; length++) {
        int type = tbx_get_metafield(lua, 1, name);
        if (type == LUA_TFUNCTION) return true;
        if (type == LUA_TNIL) {
            if (!lua_istable(lua, 1)) refuse_operand(lua, "index", 1);
            lua_pushnil(lua);
            return false;
        }
        lua_replace(lua, 1);
        if (type != LUA_TTABLE) continue;
        lua_pushvalue(lua, 2);
        if (lua_rawget(lua, 1) != LUA_TNIL) return false;
        lua_pop(lua, 1);
    }
    lua_pushfstring(lua, "'%s' chain too long; possible loop", name);
    return raise_at_operator(lua);
}

static int resolve_index(lua_State *lua) {
    return follow_chain(lua, "__index") ? return_handler(lua, HANDLER_PATH) : return_result(lua);
}

static int resolve_new_index(lua_State *lua) {
    if (follow_chain(lua, "__newindex")) return return_handler(lua, STORE_HANDLER_PATH);
    if (lua_isnil(lua, 2) || !lua_rawequal(lua, 2, 2)) {
        lua_pushfstring(lua, "table index is %s", lua_isnil(lua, 2) ? "nil" : "NaN");
        return raise_at_operator(lua);
    }
    lua_settop(lua, 3);
    lua_rawset(lua, 1);
    tbx_budget_refund(lua, STORED_PATH);
    return 0;
}

static int finish_call(lua_State *lua, int status, lua_KContext unused) {
    (void)status, (void)unused;
    return lua_gettop(lua);
}

static int forward_call(lua_State *lua) {
    tbx_sandbox_charge(lua, lua_gettop(lua));
    int type = tbx_get_metafield(lua, 1, "__call");
    if (type == LUA_TNIL) return luaL_error(lua, "attempt to call a table value");
    if (type != LUA_TFUNCTION) return luaL_error(lua, "`__call` must be a function");
    lua_insert(lua, 1);
    lua_callk(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0, finish_call);
    return lua_gettop(lua);
}

static const char ARITHMETIC[] = "perform arithmetic on", BITWISE[] = "perform bitwise operation on";

static const event events[] = {
    {"__index", resolve_index},
    {"__newindex", resolve_new_index},
    {"__len", resolve_length},
    {"__eq", resolve_equal},
    {"__lt", resolve_less},
    {"__le", resolve_less_or_equal},
    {"__close", resolve_close},
    {"__concat", resolve_operator, "concatenate"},
    {"__add", resolve_operator, ARITHMETIC},
    {"__sub", resolve_operator, ARITHMETIC},
    {"__mul", resolve_operator, ARITHMETIC},
    {"__div", resolve_operator, ARITHMETIC},
    {"__idiv", resolve_operator, ARITHMETIC},
    {"__mod", resolve_operator, ARITHMETIC},
    {"__pow", resolve_operator, ARITHMETIC},
    {"__unm", resolve_operator, ARITHMETIC},
    {"__band", resolve_operator, BITWISE},
    {"__bor", resolve_operator, BITWISE},
    {"__bxor", resolve_operator, BITWISE},
    {"__shl", resolve_operator, BITWISE},
    {"__shr", resolve_operator, BITWISE},
    {"__bnot", resolve_operator, BITWISE},
};

static int append_bytecode(lua_State *lua, const void *piece, size_t size, void *bytecode) {
    (void)lua;
    tbx_bytes_append(bytecode, piece, size);
    return 0;
}

// Loads it stripped of line numbers, so that no error names a trampoline as its place.
static void push_trampoline_maker(lua_State *lua) {
    tbx_bytes bytecode = {0};
    if (luaL_loadstring(lua, TRAMPOLINES) != LUA_OK) abort();
    lua_dump(lua, append_bytecode, &bytecode, true);
    lua_pop(lua, 1);
    if (luaL_loadbufferx(lua, (const char *)bytecode.items, bytecode.count, "=?", "b") != LUA_OK) abort();
    free(bytecode.items);
}

void tbx_push_dispatcher(lua_State *lua) {
    lua_createtable(lua, 0, TBX_COUNT(events) + 1);
    push_trampoline_maker(lua);
    for (size_t i = 0; i < TBX_COUNT(events); i++) {
        lua_pushvalue(lua, -1);
        lua_pushlightuserdata(lua, (void *)&events[i]);
        lua_pushcclosure(lua, events[i].resolve, 1);
        lua_pushboolean(lua, events[i].resolve == resolve_new_index);
        lua_call(lua, 2, 1);
        lua_setfield(lua, -3, events[i].name);
    }
    lua_pop(lua, 1);
    lua_pushcfunction(lua, forward_call);
    lua_setfield(lua, -2, "__call");
}
