// `require`, over files that are already in memory.
#include "sandbox/state.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

// Registry keys. A module's result is kept under each name that it was required by, and under its file's
// place. The place holds the table itself while the file runs.
static const char RESULTS[] = TBX_MODULE_RESULTS, ENVIRONMENT[] = "module environment";

static const char *const ENDINGS[] = {".lua", "/init.lua"};

bool tbx_module_stem(const char *name, size_t size, char stem[TBX_MAX_MODULE_PATH]) {
    if (size >= TBX_MAX_MODULE_PATH - sizeof "/init.lua") return false;
    char last = '/';
    for (size_t at = 0; at < size; last = stem[at++]) {
        stem[at] = (char)(name[at] == '.' || name[at] == '\\' ? '/' : name[at]);
        if ((uint8_t)stem[at] < ' ' || (stem[at] == '/' && last == '/')) return false;
    }
    stem[size] = '\0';
    return last != '/';
}

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool same_in_any_case(const char *a, const char *b) {
    for (; *a && lower(*a) == lower(*b); a++) b++;
    return *a == *b;
}

const tbx_source_file *tbx_find_module(const tbx_source_files *files, const char *stem,
                                       const tbx_source_file **rival) {
    const tbx_source_file *found = *rival = NULL;
    for (size_t ending = 0; files && !found && ending < TBX_COUNT(ENDINGS); ending++) {
        char path[TBX_MAX_MODULE_PATH];
        snprintf(path, sizeof path, "%s%s", stem, ENDINGS[ending]);
        TBX_EACH (const tbx_source_file, file, files) {
            if (!same_in_any_case(file->name + file->folder_bytes, path)) continue;
            *rival = strcmp(file->name + file->folder_bytes, path) == 0 ? NULL : found;
            found = file;
            if (strcmp(file->name + file->folder_bytes, path) == 0) break;
        }
    }
    return found;
}

static const tbx_source_file *check_module(lua_State *lua) {
    size_t size;
    const char *name = lua_tolstring(lua, 1, &size);
    char stem[TBX_MAX_MODULE_PATH] = "";
    const tbx_source_file *rival;
    if (!tbx_module_stem(name, size, stem))
        luaL_error(lua,
                   "require \"%s\": expected a name such as \"lib.count\", for a file in the game's folder",
                   name);
    if (same_in_any_case(stem, "game")) luaL_error(lua, "require \"%s\": game.lua is not a module", name);
    const tbx_source_file *file = tbx_find_module(tbx_sandbox_of(lua)->modules, stem, &rival);
    if (!file && size > 4 && same_in_any_case(name + size - 4, ".lua"))
        luaL_error(lua, "require \"%s\": leave out the \".lua\"", name);
    if (!file) luaL_error(lua, "require \"%s\": the game's folder has no %s.lua", name, stem);
    if (file && rival)
        luaL_error(lua, "require \"%s\": it could mean %s or %s", name, rival->name + rival->folder_bytes,
                   file->name + file->folder_bytes);
    return file;
}

static int require(lua_State *lua) {
    enum { NAME = 1, LOADED };
    const tbx_source_files *modules = tbx_sandbox_of(lua)->modules;
    lua_settop(lua, NAME);
    if (lua_getfield(lua, LUA_REGISTRYINDEX, RESULTS) == LUA_TNIL)
        return luaL_error(lua,
                          "a controller can call `require` only while its file runs, not in its function");
    luaL_checktype(lua, NAME, LUA_TSTRING);
    lua_pushvalue(lua, NAME);
    if (lua_rawget(lua, LOADED) != LUA_TNIL) return 1;

    tbx_sandbox_charge(lua, 200);
    const tbx_source_file *file = check_module(lua);
    lua_Integer place = file - modules->items + 1;
    if (lua_rawgeti(lua, LOADED, place) == LUA_TNIL) {
        lua_pushvalue(lua, LOADED);
        lua_rawseti(lua, LOADED, place);
        tbx_sandbox_load(lua, file->name, (const char *)file->source.items, file->source.count);
        lua_getfield(lua, LUA_REGISTRYINDEX, ENVIRONMENT);
        lua_setupvalue(lua, -2, 1);
        lua_pushvalue(lua, NAME);
        lua_call(lua, 1, 1);
        if (lua_isnil(lua, -1)) lua_pushboolean(lua, true);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, LOADED, place);
    } else if (lua_rawequal(lua, -1, LOADED)) {
        return luaL_error(lua, "require \"%s\": modules require each other in a circle, or it failed before",
                          lua_tostring(lua, NAME));
    }
    lua_pushvalue(lua, NAME);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, LOADED);
    return 1;
}

void tbx_sandbox_open_modules(lua_State *lua, int environment, const tbx_source_files *modules) {
    tbx_sandbox_of(lua)->modules = modules;
    lua_pushvalue(lua, environment);
    lua_pushcfunction(lua, require);
    lua_setfield(lua, -2, "require");
    lua_setfield(lua, LUA_REGISTRYINDEX, ENVIRONMENT);
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, RESULTS);
}

void tbx_sandbox_close_modules(lua_State *lua) {
    lua_pushnil(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, RESULTS);
}
