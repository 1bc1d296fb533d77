// Turns an error into "FILE:LINE: what happened" and a traceback.
#include "error_report.h"

#include "budget.h"
#include "library.h"
#include "metatables.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_BYTES = 1024, TRACEBACK_LEVELS = 12 };

TBX_PRINTF(2) static void append(tbx_error *report, const char *format, ...) {
    size_t used = strlen(report->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(report->text + used, sizeof report->text - used, format, arguments);
    va_end(arguments);
}

static const char *skip_prefix(const char *text, const char *prefix) {
    size_t size = strlen(prefix);
    return strncmp(text, prefix, size) == 0 ? text + size : NULL;
}

// Lua shortens a long name to "..." and its end.
static const char *skip_file(const char *message, const char *file) {
    size_t size = strlen(file);
    const char *after_dots = skip_prefix(message, "...");
    if (size >= LUA_IDSIZE && after_dots) return skip_prefix(after_dots, file + size - (LUA_IDSIZE - 4));
    return skip_prefix(message, file);
}

// Returns the file that the message opens with, and points `rest` at the ":LINE:" after it.
static const char *find_location(const tbx_sandbox *sandbox, const char *message, const char **rest) {
    TBX_EACH (char *, file, &sandbox->files) {
        *rest = skip_file(message, *file);
        if (!*rest || **rest != ':') continue;
        size_t digits = strspn(*rest + 1, "0123456789");
        if (digits > 0 && (*rest)[1 + digits] == ':') return *file;
    }
    return NULL;
}

bool tbx_report_has_location(const tbx_sandbox *sandbox, const char *message) {
    const char *rest = NULL;
    return find_location(sandbox, message, &rest) != NULL;
}

static const char *file_of(const lua_Debug *frame) {
    return frame->source[0] == '@' ? frame->source + 1 : frame->short_src;
}

static void append_location(const tbx_sandbox *sandbox, lua_State *thread) {
    if (sandbox->compiling_file) {
        append(sandbox->report, "%s:%d: ", sandbox->compiling_file, sandbox->compiling_line);
        return;
    }
    // A coroutine may have no Lua frame, as in coroutine.wrap(string.rep). The main thread has the line then.
    lua_State *threads[] = {thread, sandbox->main};
    for (size_t i = 0; i < TBX_COUNT(threads); i++) {
        lua_Debug frame;
        for (int level = 0; lua_getstack(threads[i], level, &frame); level++) {
            lua_getinfo(threads[i], "Sl", &frame);
            if (frame.currentline <= 0) continue;
            append(sandbox->report, "%s:%d: ", file_of(&frame), frame.currentline);
            return;
        }
    }
}

// luaL_traceback allocates, cuts file names short, and picks function names in hash order.
static void append_traceback(tbx_error *report, lua_State *thread) {
    const char *heading = "\nstack traceback:";
    lua_Debug frame;
    for (int level = 0; lua_getstack(thread, level, &frame); level++) {
        if (level == TRACEBACK_LEVELS) {
            append(report, "%s\n\t...", heading);
            return;
        }
        lua_getinfo(thread, "Sln", &frame);
        bool is_named = frame.name && frame.name[0] != '?';
        if (frame.currentline <= 0 && !is_named) continue;

        if (frame.currentline > 0)
            append(report, "%s\n\t%s:%d: in ", heading, file_of(&frame), frame.currentline);
        else
            append(report, "%s\n\t[C]: in ", heading);
        heading = "";
        if (is_named)
            append(report, "function '%s'", frame.name);
        else if (frame.linedefined == 0)
            append(report, "main chunk");
        else
            append(report, "the function from line %d", frame.linedefined);
    }
}

void tbx_report(tbx_sandbox *sandbox, lua_State *thread, const char *format, ...) {
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    sandbox->report->text[0] = '\0';
    const char *rest = NULL;
    const char *file = find_location(sandbox, message, &rest);
    if (file) {
        append(sandbox->report, "%s%s", file, rest);
    } else {
        append_location(sandbox, thread);
        append(sandbox->report, "%s", message);
    }
    append_traceback(sandbox->report, thread);
}

static int describe_error(lua_State *lua) {
    if (lua_isstring(lua, 1) || tbx_get_metafield(lua, 1, "__tostring") != LUA_TNIL)
        tbx_push_text(lua, 1, NULL);
    else
        lua_pushfstring(lua, "the error is a %s value", luaL_typename(lua, 1));
    return 1;
}

int tbx_report_error(lua_State *lua) {
    tbx_sandbox *sandbox = tbx_sandbox_of(lua);
    // Lua has hooks off while it handles an error from a hook, so no `__tostring` may run then.
    if (sandbox->stopped) return 1;

    lua_pushvalue(lua, 1);
    if (lua_type(lua, 1) != LUA_TSTRING) {
        lua_pushcfunction(lua, describe_error);
        lua_insert(lua, -2);
        lua_pcall(lua, 1, 1, 0);
    }
    const char *message = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "`__tostring` failed";
    tbx_heap_check_refusal(sandbox);
    if (!sandbox->stopped) tbx_report(sandbox, lua, "%.*s", MESSAGE_BYTES, message);
    lua_settop(lua, 1);
    return 1;
}
