// A backtracking matcher for Lua's patterns.
#include "pattern.h"

#include "budget.h"

#include <ctype.h>
#include <string.h>

enum { DEPTH_LIMIT = 200, SET_BYTES_PER_INSTRUCTION = 4 };

// The part of a pattern that matches one byte: a literal, `.`, `%a` or `[set]`.
typedef struct {
    const char *start, *end;
} byte_class;

// How far the subject and the pattern have been read. `at` is NULL after a failure.
typedef struct {
    const char *at, *pattern;
} progress;

static const char *match_rest(tbx_matcher *matcher, const char *at, const char *pattern);

static void charge_for_class(const tbx_matcher *matcher, byte_class class) {
    tbx_sandbox_charge(matcher->lua, 1 + (class.end - class.start) / SET_BYTES_PER_INSTRUCTION);
}

static byte_class read_class(const tbx_matcher *matcher, const char *start) {
    const char *end = start + 1;
    if (*start == '%') {
        if (end == matcher->pattern_end) luaL_error(matcher->lua, "malformed pattern (ends with '%%')");
        end++;
    } else if (*start == '[') {
        if (*end == '^') end++;
        const char *first = end; // where `]` is a member
        while (end < matcher->pattern_end && (*end != ']' || end == first))
            end += *end == '%' && end + 1 < matcher->pattern_end ? 2 : 1;
        charge_for_class(matcher, (byte_class){start, end});
        if (end == matcher->pattern_end) luaL_error(matcher->lua, "malformed pattern (missing ']')");
        end++;
    }
    return (byte_class){start, end};
}

// Matches a class such as `%a`. Scripts run in the C locale.
static bool escape_has(unsigned char letter, unsigned char byte) {
    bool has = false;
    switch (tolower(letter)) {
    case 'a': has = isalpha(byte); break;
    case 'c': has = iscntrl(byte); break;
    case 'd': has = isdigit(byte); break;
    case 'g': has = isgraph(byte); break;
    case 'l': has = islower(byte); break;
    case 'p': has = ispunct(byte); break;
    case 's': has = isspace(byte); break;
    case 'u': has = isupper(byte); break;
    case 'w': has = isalnum(byte); break;
    case 'x': has = isxdigit(byte); break;
    case 'z': has = byte == 0; break;
    default: return letter == byte;
    }
    return isupper(letter) ? !has : has;
}

static bool set_has(byte_class set, unsigned char byte) {
    const unsigned char *member = (const unsigned char *)set.start + 1;
    const unsigned char *end = (const unsigned char *)set.end - 1;
    bool is_inverted = *member == '^';
    if (is_inverted) member++;
    bool has = false;
    while (member < end && !has) {
        if (*member == '%') {
            has = escape_has(member[1], byte);
            member += 2;
        } else if (member[1] == '-' && member + 2 < end) {
            has = member[0] <= byte && byte <= member[2];
            member += 3;
        } else {
            has = *member++ == byte;
        }
    }
    return has != is_inverted;
}

static bool class_matches(const tbx_matcher *matcher, byte_class class, const char *at) {
    charge_for_class(matcher, class);
    if (at == matcher->subject_end) return false;
    switch (*class.start) {
    case '.': return true;
    case '%': return escape_has(class.start[1], *at);
    case '[': return set_has(class, *at);
    default: return *class.start == *at;
    }
}

static const char *match_longest(tbx_matcher *matcher, const char *at, byte_class class) {
    const char *reach = at;
    while (class_matches(matcher, class, reach)) reach++;
    for (;; reach--) {
        const char *end = match_rest(matcher, reach, class.end + 1);
        if (end || reach == at) return end;
    }
}

static const char *match_shortest(tbx_matcher *matcher, const char *at, byte_class class) {
    for (;; at++) {
        const char *end = match_rest(matcher, at, class.end + 1);
        if (end || !class_matches(matcher, class, at)) return end;
    }
}

static const char *open_capture(tbx_matcher *matcher, const char *at, const char *pattern) {
    if (matcher->capture_count == TBX_CAPTURE_LIMIT) luaL_error(matcher->lua, "too many captures");
    bool is_position = pattern[1] == ')';
    matcher->captures[matcher->capture_count++] =
        (tbx_capture){is_position ? TBX_CAPTURE_POSITION : TBX_CAPTURE_OPEN, at, 0};
    const char *end = match_rest(matcher, at, pattern + (is_position ? 2 : 1));
    if (!end) matcher->capture_count--;
    return end;
}

static const char *close_capture(tbx_matcher *matcher, const char *at, const char *pattern) {
    for (int i = matcher->capture_count - 1; i >= 0; i--) {
        tbx_capture *capture = &matcher->captures[i];
        if (capture->kind != TBX_CAPTURE_OPEN) continue;
        capture->kind = TBX_CAPTURE_TEXT;
        capture->size = (size_t)(at - capture->start);
        const char *end = match_rest(matcher, at, pattern + 1);
        if (!end) capture->kind = TBX_CAPTURE_OPEN;
        return end;
    }
    luaL_error(matcher->lua, "invalid pattern capture");
    return NULL;
}

// `%bxy`
static progress step_balanced(const tbx_matcher *matcher, const char *at, const char *pattern) {
    if (matcher->pattern_end - pattern < 4)
        luaL_error(matcher->lua, "malformed pattern (missing arguments to '%%b')");
    char opener = pattern[2], closer = pattern[3];
    if (at == matcher->subject_end || *at != opener) return (progress){0};
    for (size_t open = 1; ++at < matcher->subject_end;) {
        tbx_sandbox_charge(matcher->lua, 1);
        if (*at == closer && --open == 0) return (progress){at + 1, pattern + 4};
        if (*at == opener) open++;
    }
    return (progress){0};
}

// `%f[set]`
static progress step_frontier(const tbx_matcher *matcher, const char *at, const char *pattern) {
    if (pattern[2] != '[') luaL_error(matcher->lua, "missing '[' after '%%f' in pattern");
    byte_class set = read_class(matcher, pattern + 2);
    bool is_edge = !set_has(set, at == matcher->subject ? 0 : at[-1]) && set_has(set, *at);
    return (progress){is_edge ? at : NULL, set.end};
}

// `%1`
static progress step_earlier_capture(const tbx_matcher *matcher, const char *at, const char *pattern) {
    int number = pattern[1] - '0';
    if (number < 1 || number > matcher->capture_count ||
        matcher->captures[number - 1].kind == TBX_CAPTURE_OPEN) {
        luaL_error(matcher->lua, "invalid capture index %%%d", number);
        return (progress){0};
    }
    const tbx_capture *capture = &matcher->captures[number - 1];
    if (capture->kind != TBX_CAPTURE_TEXT || capture->size > (size_t)(matcher->subject_end - at))
        return (progress){0};
    tbx_budget_charge_bytes(matcher->lua, capture->size);
    return (progress){memcmp(capture->start, at, capture->size) == 0 ? at + capture->size : NULL,
                      pattern + 2};
}

// Ends the match after an item that has itself matched the rest of the pattern.
static progress finished(const tbx_matcher *matcher, const char *end) {
    return (progress){end, matcher->pattern_end};
}

static progress step_class(tbx_matcher *matcher, const char *at, const char *pattern) {
    byte_class class = read_class(matcher, pattern);
    char quantifier = *class.end;
    if (!class_matches(matcher, class, at)) {
        bool is_optional = quantifier == '*' || quantifier == '-' || quantifier == '?';
        return is_optional ? (progress){at, class.end + 1} : (progress){0};
    }
    switch (quantifier) {
    case '*': return finished(matcher, match_longest(matcher, at, class));
    case '+': return finished(matcher, match_longest(matcher, at + 1, class));
    case '-': return finished(matcher, match_shortest(matcher, at, class));
    case '?': {
        const char *end = match_rest(matcher, at + 1, class.end + 1);
        return end ? finished(matcher, end) : (progress){at, class.end + 1};
    }
    default: return (progress){at + 1, class.end};
    }
}

static progress step(tbx_matcher *matcher, const char *at, const char *pattern) {
    if (*pattern == '(') return finished(matcher, open_capture(matcher, at, pattern));
    if (*pattern == ')') return finished(matcher, close_capture(matcher, at, pattern));
    if (*pattern == '$' && pattern + 1 == matcher->pattern_end)
        return finished(matcher, at == matcher->subject_end ? at : NULL);
    if (*pattern == '%') {
        if (pattern[1] == 'b') return step_balanced(matcher, at, pattern);
        if (pattern[1] == 'f') return step_frontier(matcher, at, pattern);
        if (isdigit((unsigned char)pattern[1])) return step_earlier_capture(matcher, at, pattern);
    }
    return step_class(matcher, at, pattern);
}

static const char *match_rest(tbx_matcher *matcher, const char *at, const char *pattern) {
    if (++matcher->depth > DEPTH_LIMIT) luaL_error(matcher->lua, "pattern too complex");
    tbx_sandbox_charge(matcher->lua, 1);
    progress now = {at, pattern};
    while (now.at && now.pattern < matcher->pattern_end) now = step(matcher, now.at, now.pattern);
    matcher->depth--;
    return now.at;
}

const char *tbx_pattern_match(tbx_matcher *matcher, const char *at) {
    matcher->depth = matcher->capture_count = 0;
    return match_rest(matcher, at, matcher->pattern);
}
