// string.find, match, gmatch and gsub, built on the matcher in pattern.c.
#include "budget.h"
#include "library.h"
#include "pattern.h"

#include <ctype.h>
#include <string.h>

enum { SUBJECT = 1, PATTERN, REPLACEMENT };

typedef struct {
    const char *start, *end; // `end` is NULL for no match
} span;

static void begin_matching(tbx_matcher *matcher, lua_State *lua, int subject, int pattern) {
    size_t subject_size = 0, pattern_size = 0;
    matcher->lua = lua;
    matcher->subject = luaL_checklstring(lua, subject, &subject_size);
    matcher->subject_end = matcher->subject + subject_size;
    matcher->pattern = luaL_checklstring(lua, pattern, &pattern_size);
    matcher->pattern_end = matcher->pattern + pattern_size;
    matcher->capture_count = 0;
}

static bool take_anchor(tbx_matcher *matcher) {
    bool is_anchored = *matcher->pattern == '^';
    if (is_anchored) matcher->pattern++;
    return is_anchored;
}

// The offset that the third argument asks to start from. It may be past the end.
static lua_Integer start_offset(const tbx_matcher *matcher) {
    lua_Integer position = luaL_optinteger(matcher->lua, 3, 1);
    lua_Integer size = matcher->subject_end - matcher->subject;
    if (position > 0) return position - 1;
    return position == 0 || position < -size ? 0 : size + position;
}

// Finds the first match from `offset` on. Skips an empty match at `last_end`, where the previous one ended.
static span search(tbx_matcher *matcher, lua_Integer offset, bool is_anchored, const char *last_end) {
    for (; offset <= matcher->subject_end - matcher->subject; offset++) {
        const char *start = matcher->subject + offset;
        const char *end = tbx_pattern_match(matcher, start);
        if (end && end != last_end) return (span){start, end};
        if (is_anchored) break;
    }
    return (span){0};
}

static span search_plain(const tbx_matcher *matcher, lua_Integer offset) {
    size_t size = (size_t)(matcher->pattern_end - matcher->pattern);
    lua_Integer last_offset = matcher->subject_end - matcher->subject - (lua_Integer)size;
    if (offset > last_offset) return (span){0};
    const char *at = matcher->subject + offset, *limit = matcher->subject + last_offset + 1;
    if (size == 0) return (span){at, at};
    while (at < limit) {
        const char *start = memchr(at, *matcher->pattern, (size_t)(limit - at));
        tbx_budget_charge_bytes(matcher->lua, (size_t)((start ? start : limit) - at) + size);
        if (!start) break;
        if (memcmp(start, matcher->pattern, size) == 0) return (span){start, start + size};
        at = start + 1;
    }
    return (span){0};
}

static bool is_plain(const tbx_matcher *matcher) {
    const char *at = matcher->pattern;
    while (at < matcher->pattern_end && !(*at && strchr("^$*+?.([%-", *at))) at++;
    tbx_sandbox_charge(matcher->lua, (at - matcher->pattern) / 2);
    return at == matcher->pattern_end;
}

// A pattern without captures has the whole match as its first.
static void push_capture(const tbx_matcher *matcher, int index, span whole) {
    lua_State *lua = matcher->lua;
    tbx_sandbox_charge(lua, 2);
    if (index >= matcher->capture_count) {
        if (index > 0) luaL_error(lua, "invalid capture index %%%d in replacement string", index + 1);
        lua_pushlstring(lua, whole.start, (size_t)(whole.end - whole.start));
        return;
    }
    const tbx_capture *capture = &matcher->captures[index];
    switch (capture->kind) {
    case TBX_CAPTURE_OPEN: luaL_error(lua, "unfinished capture"); break;
    case TBX_CAPTURE_TEXT: lua_pushlstring(lua, capture->start, capture->size); break;
    case TBX_CAPTURE_POSITION: lua_pushinteger(lua, capture->start - matcher->subject + 1); break;
    }
}

static int push_captures(const tbx_matcher *matcher, span whole, int at_least) {
    int count = matcher->capture_count > at_least ? matcher->capture_count : at_least;
    luaL_checkstack(matcher->lua, count, "too many captures");
    for (int i = 0; i < count; i++) push_capture(matcher, i, whole);
    return count;
}

static int push_no_match(lua_State *lua) {
    lua_pushnil(lua);
    return 1;
}

static int find(lua_State *lua) {
    tbx_matcher matcher;
    begin_matching(&matcher, lua, SUBJECT, PATTERN);
    lua_Integer offset = start_offset(&matcher);
    span found = lua_toboolean(lua, 4) || is_plain(&matcher)
                     ? search_plain(&matcher, offset)
                     : search(&matcher, offset, take_anchor(&matcher), NULL);
    if (!found.end) return push_no_match(lua);
    lua_pushinteger(lua, found.start - matcher.subject + 1);
    lua_pushinteger(lua, found.end - matcher.subject);
    return 2 + push_captures(&matcher, found, 0);
}

static int match(lua_State *lua) {
    tbx_matcher matcher;
    begin_matching(&matcher, lua, SUBJECT, PATTERN);
    span found = search(&matcher, start_offset(&matcher), take_anchor(&matcher), NULL);
    return found.end ? push_captures(&matcher, found, 1) : push_no_match(lua);
}

// The iterator's place is in plain upvalues, which a checkpoint can hold.
enum { OFFSET = PATTERN + 1, HAS_MATCHED };

static int next_match(lua_State *lua) {
    tbx_matcher matcher;
    begin_matching(&matcher, lua, lua_upvalueindex(SUBJECT), lua_upvalueindex(PATTERN));
    lua_Integer offset = lua_tointeger(lua, lua_upvalueindex(OFFSET));
    if (offset < 0 || offset > matcher.subject_end - matcher.subject) return 0;
    bool has_matched = lua_toboolean(lua, lua_upvalueindex(HAS_MATCHED));
    span found = search(&matcher, offset, false, has_matched ? matcher.subject + offset : NULL);
    if (!found.end) return 0;
    lua_pushinteger(lua, found.end - matcher.subject);
    lua_replace(lua, lua_upvalueindex(OFFSET));
    lua_pushboolean(lua, true);
    lua_replace(lua, lua_upvalueindex(HAS_MATCHED));
    return push_captures(&matcher, found, 1);
}

static int iterate_matches(lua_State *lua) {
    tbx_matcher matcher;
    begin_matching(&matcher, lua, SUBJECT, PATTERN);
    lua_Integer offset = start_offset(&matcher);
    lua_settop(lua, PATTERN);
    lua_pushinteger(lua, offset);
    lua_pushboolean(lua, false);
    lua_pushcclosure(lua, next_match, HAS_MATCHED);
    return 1;
}

static void add_span(lua_State *lua, luaL_Buffer *result, span text) {
    tbx_budget_charge_bytes(lua, (size_t)(text.end - text.start));
    luaL_addlstring(result, text.start, (size_t)(text.end - text.start));
}

static void add_top(lua_State *lua, luaL_Buffer *result) {
    if (lua_type(lua, -1) == LUA_TNUMBER) tbx_sandbox_charge(lua, TBX_NUMBER_TEXT_COST);
    tbx_budget_charge_bytes(lua, (size_t)lua_rawlen(lua, -1));
    luaL_addvalue(result);
}

static void add_template(const tbx_matcher *matcher, luaL_Buffer *result, span found) {
    lua_State *lua = matcher->lua;
    size_t size = 0;
    const char *at = lua_tolstring(lua, REPLACEMENT, &size);
    const char *end = at + size;
    for (const char *escape; (escape = memchr(at, '%', (size_t)(end - at))); at = escape + 2) {
        add_span(lua, result, (span){at, escape});
        if (escape[1] == '%') {
            luaL_addchar(result, '%');
        } else if (escape[1] == '0') {
            add_span(lua, result, found);
        } else if (isdigit((unsigned char)escape[1])) {
            push_capture(matcher, escape[1] - '1', found);
            add_top(lua, result);
        } else {
            luaL_error(lua, "invalid use of '%%' in replacement string");
        }
    }
    add_span(lua, result, (span){at, end});
}

static void add_replacement(const tbx_matcher *matcher, luaL_Buffer *result, span found) {
    lua_State *lua = matcher->lua;
    if (lua_isstring(lua, REPLACEMENT)) {
        add_template(matcher, result, found);
        return;
    }
    if (lua_istable(lua, REPLACEMENT)) {
        push_capture(matcher, 0, found);
        lua_gettable(lua, REPLACEMENT);
    } else {
        lua_pushvalue(lua, REPLACEMENT);
        lua_call(lua, push_captures(matcher, found, 1), 1);
    }
    if (lua_isstring(lua, -1)) {
        add_top(lua, result);
    } else if (!lua_toboolean(lua, -1)) {
        lua_pop(lua, 1);
        add_span(lua, result, found);
    } else {
        luaL_error(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
    }
}

static int substitute(lua_State *lua) {
    tbx_matcher matcher;
    begin_matching(&matcher, lua, SUBJECT, PATTERN);
    lua_Integer limit = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
    bool can_replace =
        lua_isstring(lua, REPLACEMENT) || lua_istable(lua, REPLACEMENT) || lua_isfunction(lua, REPLACEMENT);
    luaL_argexpected(lua, can_replace, REPLACEMENT, "string/function/table");
    bool is_anchored = take_anchor(&matcher);
    if (is_anchored && limit > 1) limit = 1;

    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    const char *copied = matcher.subject;
    lua_Integer count = 0;
    for (; count < limit; count++) {
        span found = search(&matcher, copied - matcher.subject, is_anchored, count > 0 ? copied : NULL);
        if (!found.end) break;
        add_span(lua, &result, (span){copied, found.start});
        add_replacement(&matcher, &result, found);
        copied = found.end;
    }
    add_span(lua, &result, (span){copied, matcher.subject_end});
    luaL_pushresult(&result);
    lua_pushinteger(lua, count);
    return 2;
}

const luaL_Reg tbx_search_functions[] = {
    {"find", find}, {"match", match}, {"gmatch", iterate_matches}, {"gsub", substitute}, {NULL, NULL}};
