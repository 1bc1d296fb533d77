// Walks the objects breadth first. Where an object is first met, the image has what it takes to make an empty
// one, and later mentions are its id. Its contents come when its turn does, so cycles and depth need no care.
#include "lua_image/parts.h"
#include "sandbox/metatables.h"
#include "sandbox/state.h"

#include <ctype.h>
#include <lauxlib.h>
#include <string.h>

// An object that has been met is written as minus its id.
typedef enum {
    NIL,
    FALSE,
    TRUE,
    INTEGER,
    FLOAT,
    STRING,
    BUILTIN,
    TABLE,
    FUNCTION,
    C_CLOSURE,
    USERDATA,
    COROUTINE
} tag;

enum { MAX_BYTES = 1 << 30, MAX_USERDATA = 64, MEMORY_FACTOR = 8, UPVALUE_BITS = 8 };

tbx_archive *tbx_image_archive(const tbx_image *image) {
    return image->archive;
}

void tbx_image_fail(lua_State *lua, const tbx_image *image) {
    tbx_archive_check(image->archive, false);
    luaL_error(lua, "its Lua state does not fit the game");
    abort(); // Lua does not declare that its errors never return
}

// ---- Objects where they are first met. While writing, the object is on top of the stack. Reading pushes it.

static void archive_string(lua_State *lua, tbx_archive *archive) {
    tbx_span text = {0};
    if (!tbx_is_reading(archive)) text.data = (const uint8_t *)lua_tolstring(lua, -1, &text.size);
    text = tbx_archive_span(archive, text, MAX_BYTES);
    if (tbx_is_reading(archive)) lua_pushlstring(lua, (const char *)text.data, text.size);
}

// For a C closure, what is written is its function's name, and what is pushed is a sample.
static void archive_name(lua_State *lua, tbx_image *image, bool of_function) {
    if (tbx_is_reading(image->archive)) {
        archive_string(lua, image->archive);
        tbx_image_check(lua, image, lua_rawget(lua, TBX_BUILTINS) != LUA_TNIL);
        return;
    }
    if (of_function)
        lua_pushcfunction(lua, lua_tocfunction(lua, -1));
    else
        lua_pushvalue(lua, -1);
    tbx_image_check(lua, image, lua_rawget(lua, TBX_BUILTINS) == LUA_TSTRING);
    archive_string(lua, image->archive);
    lua_pop(lua, 1);
}

// It starts with the sample's upvalues, whose types its own must then have.
static void make_c_closure(lua_State *lua, const tbx_image *image) {
    int sample = lua_gettop(lua), count = 0;
    tbx_image_check(lua, image, lua_iscfunction(lua, sample));
    while (lua_getupvalue(lua, sample, count + 1)) count++;
    lua_pushcclosure(lua, lua_tocfunction(lua, sample), count);
    lua_replace(lua, sample);
}

// The array part gets the table's length, so that `#` gives the same border even where it has holes.
static void archive_table_size(lua_State *lua, tbx_archive *archive) {
    size_t pairs = 0, length = 0;
    if (!tbx_is_reading(archive)) {
        for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) pairs++;
        length = lua_rawlen(lua, -1);
    }
    pairs = tbx_archive_count(archive, pairs, INT32_MAX / 4);
    length =
        (size_t)tbx_archive_int(archive, length <= 3 * pairs ? (int64_t)length : 0, 0, 3 * (int64_t)pairs);
    if (tbx_is_reading(archive))
        lua_createtable(lua, (int)length, (int)(pairs > length ? pairs - length : 0));
}

static const tbx_image_class *const *class_of(lua_State *lua, const tbx_image *image, int index) {
    const tbx_image_class *const *class = image->options->classes;
    while (*class && !luaL_testudata(lua, index, (*class)->name)) class ++;
    tbx_image_check(lua, image, *class != NULL);
    return class;
}

static void archive_userdata(lua_State *lua, tbx_image *image) {
    const tbx_image_class *const *classes = image->options->classes;
    int64_t count = 0, index = tbx_is_reading(image->archive) ? 0 : class_of(lua, image, -1) - classes;
    while (classes[count]) count++;
    const tbx_image_class *class = classes[TBX_ARCHIVE(image->archive, index, 0, count - 1)];
    if (!tbx_is_reading(image->archive)) {
        class->archive(image->archive, lua_touserdata(lua, -1), lua);
        return;
    }
    _Alignas(max_align_t) uint8_t bytes[MAX_USERDATA] = {0};
    int user_values = class->archive(image->archive, bytes, lua);
    memcpy(lua_newuserdatauv(lua, class->size, user_values), bytes, class->size);
    luaL_setmetatable(lua, class->name);
}

static void archive_object(lua_State *lua, tbx_image *image, tag kind) {
    bool is_reading = tbx_is_reading(image->archive);
    if (kind == STRING) archive_string(lua, image->archive);
    if (kind == BUILTIN || kind == C_CLOSURE) archive_name(lua, image, kind == C_CLOSURE);
    if (kind == C_CLOSURE && is_reading) make_c_closure(lua, image);
    if (kind == TABLE) archive_table_size(lua, image->archive);
    if (kind == FUNCTION) tbx_archive_prototype(lua, image);
    if (kind == USERDATA) archive_userdata(lua, image);
    if (kind == COROUTINE && is_reading) lua_newthread(lua);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, TBX_OBJECTS, ++image->object_count);
    if (is_reading) return;
    lua_pushinteger(lua, image->object_count);
    lua_rawsetp(lua, TBX_IDS, lua_topointer(lua, -2));
}

static bool is_builtin(lua_State *lua) {
    lua_pushvalue(lua, -1);
    bool is_named = lua_rawget(lua, TBX_BUILTINS) == LUA_TSTRING;
    lua_pop(lua, 1);
    return is_named;
}

static int64_t tag_of(lua_State *lua) {
    int type = lua_type(lua, -1);
    if (type == LUA_TNIL) return NIL;
    if (type == LUA_TBOOLEAN) return lua_toboolean(lua, -1) ? TRUE : FALSE;
    if (type == LUA_TNUMBER) return lua_isinteger(lua, -1) ? INTEGER : FLOAT;
    lua_rawgetp(lua, TBX_IDS, lua_topointer(lua, -1));
    lua_Integer id = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    if (id) return -id;
    if (type == LUA_TSTRING) return STRING;
    if (is_builtin(lua)) return BUILTIN;
    if (type == LUA_TFUNCTION) return lua_iscfunction(lua, -1) ? C_CLOSURE : FUNCTION;
    return type == LUA_TTABLE ? TABLE : type == LUA_TTHREAD ? COROUTINE : USERDATA;
}

static bool has_type(lua_State *lua, const tbx_image *image, char letter) {
    int type = lua_type(lua, -1);
    switch (type == LUA_TNIL && isupper(letter) ? '*' : tolower(letter)) {
    case 't': return type == LUA_TTABLE;
    case 'f': return type == LUA_TFUNCTION;
    case 's': return type == LUA_TSTRING;
    case 'v': return type == LUA_TTABLE || type == LUA_TSTRING;
    case 'u': return luaL_testudata(lua, -1, image->options->classes[0]->name) != NULL;
    default: return true;
    }
}

void tbx_image_value(lua_State *lua, tbx_image *image, char type) {
    tbx_archive *archive = image->archive;
    bool is_reading = tbx_is_reading(archive);
    int64_t kind = tbx_archive_int(archive, is_reading ? 0 : tag_of(lua), -image->object_count, COROUTINE);
    if (is_reading) lua_pop(lua, 1);
    if (kind == INTEGER) {
        int64_t number =
            tbx_archive_int(archive, is_reading ? 0 : lua_tointeger(lua, -1), INT64_MIN, INT64_MAX);
        if (is_reading) lua_pushinteger(lua, number);
    } else if (kind == FLOAT) {
        double number = tbx_archive_real(archive, is_reading ? 0 : lua_tonumber(lua, -1));
        if (is_reading) lua_pushnumber(lua, number);
    } else if (kind >= STRING) {
        archive_object(lua, image, (tag)kind);
    } else if (is_reading && kind <= NIL) {
        lua_rawgeti(lua, TBX_OBJECTS, -kind);
    } else if (is_reading) {
        lua_pushboolean(lua, kind == TRUE);
    }
    tbx_image_check(lua, image, has_type(lua, image, type));
}

// ---- Contents. The object is at `at`.

static void archive_pairs(lua_State *lua, tbx_image *image, int at) {
    if (!tbx_is_reading(image->archive)) {
        for (lua_pushnil(lua); tbx_sandbox_next(lua, at); lua_pop(lua, 1)) {
            lua_pushvalue(lua, -2);
            tbx_image_value(lua, image, '*');
            lua_pop(lua, 1);
            tbx_image_value(lua, image, '*');
        }
        tbx_archive_int(image->archive, NIL, NIL, NIL);
        return;
    }
    for (lua_pushnil(lua); lua_next(lua, at);) { // a library's table starts full
        lua_pop(lua, 1);
        lua_pushvalue(lua, -1);
        lua_pushnil(lua);
        lua_rawset(lua, at);
    }
    for (;; lua_rawset(lua, at)) {
        lua_pushnil(lua);
        tbx_image_value(lua, image, '*');
        if (lua_isnil(lua, -1)) return;
        lua_pushnil(lua);
        tbx_image_value(lua, image, '*');
    }
}

static void archive_table(lua_State *lua, tbx_image *image, int at) {
    archive_pairs(lua, image, at);
    tbx_push_script_metatable(lua, at);
    tbx_image_value(lua, image, 'T');
    if (tbx_is_reading(image->archive) && lua_istable(lua, -1)) tbx_store_script_metatable(lua, at);
}

// An upvalue that an earlier function has is written as that function's id, and its place there.
static bool archive_sharing(lua_State *lua, tbx_image *image, int at, lua_Integer id, int place) {
    void *address = lua_upvalueid(lua, at, place);
    lua_rawgetp(lua, TBX_IDS, address);
    int64_t earlier = tbx_archive_int(image->archive, lua_tointeger(lua, -1), 0, (id + 1) << UPVALUE_BITS);
    if (!tbx_is_reading(image->archive) && !earlier) {
        lua_pushinteger(lua, id << UPVALUE_BITS | place);
        lua_rawsetp(lua, TBX_IDS, address);
    } else if (tbx_is_reading(image->archive) && earlier) {
        int other_place = (int)(earlier & ((1 << UPVALUE_BITS) - 1));
        bool is_function = lua_rawgeti(lua, TBX_OBJECTS, earlier >> UPVALUE_BITS) == LUA_TFUNCTION;
        tbx_image_check(lua, image,
                        is_function && !lua_iscfunction(lua, -1) && lua_getupvalue(lua, -1, other_place));
        lua_upvaluejoin(lua, at, place, -2, other_place);
    }
    return earlier != 0;
}

static void archive_upvalues(lua_State *lua, tbx_image *image, int at, lua_Integer id) {
    bool is_c = lua_iscfunction(lua, at);
    for (int place = 1; lua_getupvalue(lua, at, place); place++, lua_settop(lua, at)) {
        if (!is_c && archive_sharing(lua, image, at, id, place)) continue;
        lua_settop(lua, at + 1);
        int type = lua_type(lua, -1);
        tbx_image_value(lua, image, '*');
        tbx_image_check(
            lua, image,
            !is_c || (lua_type(lua, -1) == type && (type != LUA_TFUNCTION || lua_iscfunction(lua, -1))));
        if (tbx_is_reading(image->archive)) lua_setupvalue(lua, at, place);
    }
}

static void archive_user_values(lua_State *lua, tbx_image *image, int at) {
    const char *types = (*class_of(lua, image, at))->user_values;
    for (int place = 1; types[place - 1] && lua_getiuservalue(lua, at, place) != LUA_TNONE;
         place++, lua_settop(lua, at)) {
        tbx_image_value(lua, image, types[place - 1]);
        if (tbx_is_reading(image->archive)) lua_setiuservalue(lua, at, place);
    }
}

// One that has yet to start holds its function, and one that has returned holds nothing.
static void archive_coroutine(lua_State *lua, tbx_image *image, lua_State *coroutine) {
    if (lua_status(coroutine) != LUA_OK) luaL_error(lua, "its rules hold a coroutine that is under way");
    lua_pushnil(lua);
    if (lua_gettop(coroutine) > 0) {
        lua_pushvalue(coroutine, 1);
        lua_xmove(coroutine, lua, 1);
    }
    tbx_image_value(lua, image, 'F');
    if (tbx_is_reading(image->archive) && !lua_isnil(lua, -1)) lua_xmove(lua, coroutine, 1);
}

static void archive_all(lua_State *lua, void *context) {
    tbx_image *image = context;
    lua_newtable(lua);
    lua_newtable(lua);
    tbx_push_builtins(lua);
    lua_newtable(lua);
    lua_pushglobaltable(lua);
    tbx_image_value(lua, image, 't');
    image->options->archive_roots(lua, image);
    int at = TBX_FACTORIES + 1;
    for (lua_Integer id = 1; id <= image->object_count; id++) {
        lua_settop(lua, at - 1);
        int type = lua_rawgeti(lua, TBX_OBJECTS, id);
        if (type == LUA_TTABLE) archive_table(lua, image, at);
        if (type == LUA_TUSERDATA) archive_user_values(lua, image, at);
        if (type == LUA_TFUNCTION && !is_builtin(lua)) archive_upvalues(lua, image, at, id);
        if (type == LUA_TTHREAD && !is_builtin(lua)) archive_coroutine(lua, image, lua_tothread(lua, at));
    }
}

// The walk's own tables must not count against the rules' budgets, or a checkpoint could end a match.
bool tbx_archive_image(tbx_archive *archive, tbx_sandbox *sandbox, const tbx_image_options *options,
                       tbx_error *error) {
    tbx_image image = {archive, options};
    tbx_work_budget work = sandbox->work;
    size_t memory_bytes = sandbox->options.memory_bytes,
           collect_above_bytes = sandbox->heap.collect_above_bytes;
    sandbox->heap.collect_above_bytes = sandbox->options.memory_bytes = MEMORY_FACTOR * memory_bytes;
    tbx_sandbox_allow(sandbox, TBX_ARCHIVE_LIMIT);
    bool done = tbx_sandbox_run(sandbox, archive_all, &image, error);
    if (sandbox->heap.used_bytes > memory_bytes) lua_gc(sandbox->main, LUA_GCCOLLECT);
    sandbox->options.memory_bytes = memory_bytes;
    sandbox->heap.collect_above_bytes = collect_above_bytes;
    sandbox->work = work;
    TBX_ARCHIVE(archive, sandbox->work.weight, 1, MAX_BYTES);
    TBX_ARCHIVE_BITS(archive, sandbox->random.state);

    TBX_EACH (tbx_compiled_file, file, &image.files) {
        free(file->dump.items);
        free(file->prototypes.items);
    }
    free(image.files.items);
    free(image.scratch.items);
    error->text[done ? 0 : strcspn(error->text, "\n")] = 0;
    return tbx_archive_check(archive, done);
}
