// Validates the values that a user wrote, and converts them to and from the simulation's units.
#include "binding/value.h"

#include "text/printable.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const tbx_field_def tbx_coordinate_row = {"x", TBX_UNIT_LENGTH, 0, -TBX_MAX_COORDINATE_PX,
                                          TBX_MAX_COORDINATE_PX};

tbx_value tbx_value_at(lua_State *lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN: return (tbx_value){TBX_VALUE_BOOLEAN, lua_toboolean(lua, index), NULL};
    case LUA_TNUMBER: return (tbx_value){TBX_VALUE_NUMBER, lua_tonumber(lua, index), NULL};
    case LUA_TSTRING: return (tbx_value){TBX_VALUE_TEXT, 0, lua_tostring(lua, index)};
    case LUA_TTABLE: return (tbx_value){TBX_VALUE_OTHER, 0, "a table"};
    case LUA_TFUNCTION: return (tbx_value){TBX_VALUE_OTHER, 0, "a function"};
    default:
        return (tbx_value){TBX_VALUE_OTHER, 0, lua_isnoneornil(lua, index) ? "nothing" : "something else"};
    }
}

static const char *word_of(tbx_value value) {
    if (value.type == TBX_VALUE_BOOLEAN) return value.number != 0 ? "true" : "false";
    return value.text ? value.text : "";
}

bool tbx_value_refuse(tbx_value value, const char *expected, tbx_error *error) {
    if (value.type == TBX_VALUE_NUMBER)
        return TBX_FAIL(error, "expected %s, found %.14g", expected, value.number);
    if (value.type == TBX_VALUE_TEXT)
        return TBX_FAIL(error, "expected %s, found \"%.80s\"", expected, value.text);
    return TBX_FAIL(error, "expected %s, found %s", expected, word_of(value));
}

const char *tbx_value_name(lua_State *lua, int index, size_t most, tbx_error *error) {
    size_t size = 0;
    const char *text = lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &size) : NULL;
    if (size > 0 && size <= most && tbx_is_printable(text, size)) return text;
    char expected[80];
    snprintf(expected, sizeof expected, "a name of 1 to %zu bytes of printable UTF-8", most);
    tbx_value_refuse(tbx_value_at(lua, index), expected, error);
    return NULL;
}

// Returns the word at index `place`, and sets its length. Past the last word, the length is 0.
static const char *nth_word(const char *words, int64_t place, int *length) {
    for (; place > 0 && *words; place--) {
        words += strcspn(words, " ");
        words += *words == ' ';
    }
    *length = (int)strcspn(words, " ");
    return words;
}

static bool is_boolean_word(const char *word) {
    return strncmp(word, "true", 4) == 0 || strncmp(word, "false", 5) == 0;
}

static bool convert_choice(tbx_value value, const tbx_field_def *row, int64_t *out, tbx_error *error) {
    const char *given = word_of(value);
    char expected[200] = "one of";
    for (int place = 0, length; place <= (int)row->highest; place++) {
        const char *word = nth_word(row->words, place, &length), *quote = is_boolean_word(word) ? "" : "\"";
        if (strncmp(given, word, length) == 0 && given[length] == 0) {
            *out = place;
            return true;
        }
        size_t used = strlen(expected);
        snprintf(expected + used, sizeof expected - used, "%s %s%.*s%s", place ? "," : "", quote, length,
                 word, quote);
    }
    return tbx_value_refuse(value, expected, error);
}

// Tiled writes #aarrggbb.
static bool convert_color(tbx_value value, int64_t *out, tbx_error *error) {
    const char *text = value.type == TBX_VALUE_TEXT ? value.text : "";
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[digits + 1])
        return tbx_value_refuse(value, "a colour such as \"#ffcc00\"", error);
    *out = strtol(text + digits - 5, NULL, 16);
    return true;
}

static bool convert_number(tbx_value value, const tbx_field_def *row, int tick_rate, int64_t *out,
                           tbx_error *error) {
    static const char *const nouns[] = {
        [TBX_UNIT_LENGTH] = "a number of pixels",
        [TBX_UNIT_SPEED] = "a number of px/s",
        [TBX_UNIT_ACCELERATION] = "a number of px/s²",
        [TBX_UNIT_TIME] = "a number of seconds",
        [TBX_UNIT_NUMBER] = "a number",
        [TBX_UNIT_DECAY] = "a number",
        [TBX_UNIT_ANGLE] = "a number of radians",
        [TBX_UNIT_WHOLE] = "a whole number",
    };
    double number = value.number;
    if (value.type == TBX_VALUE_NUMBER && number >= row->lowest && number <= row->highest &&
        (row->unit != TBX_UNIT_WHOLE || number == floor(number))) {
        *out = tbx_unit_in(row->unit, number, tick_rate);
        return true;
    }
    char expected[100];
    snprintf(expected, sizeof expected, "%s from %.14g to %.14g", nouns[row->unit], row->lowest,
             row->highest);
    return tbx_value_refuse(value, expected, error);
}

bool tbx_value_convert(tbx_value value, const tbx_field_def *row, int tick_rate, int64_t *out,
                       tbx_error *error) {
    bool optional = row->initial < row->lowest || row->unit == TBX_UNIT_PATH;
    if (optional && value.type == TBX_VALUE_BOOLEAN && value.number == 0) {
        *out = (int64_t)row->initial;
        return true;
    }
    switch (row->unit) {
    case TBX_UNIT_CHOICE: return convert_choice(value, row, out, error);
    case TBX_UNIT_COLOR: return convert_color(value, out, error);
    case TBX_UNIT_PATH: return tbx_value_refuse(value, "false: only the game's files can give a path", error);
    case TBX_UNIT_FLAG:
        if (value.type != TBX_VALUE_BOOLEAN) return tbx_value_refuse(value, "true or false", error);
        *out = value.number != 0;
        return true;
    default: return convert_number(value, row, tick_rate, out, error);
    }
}

void tbx_value_push(lua_State *lua, const tbx_field_def *row, int64_t value, int tick_rate) {
    if (row->initial < row->lowest && value == (int64_t)row->initial) {
        lua_pushnil(lua);
    } else if (row->unit == TBX_UNIT_FLAG || row->unit == TBX_UNIT_PATH) {
        lua_pushboolean(lua, value != 0);
    } else if (row->unit == TBX_UNIT_WHOLE) {
        lua_pushinteger(lua, value);
    } else if (row->unit == TBX_UNIT_COLOR) {
        char text[16];
        snprintf(text, sizeof text, "#%06x", (unsigned)value);
        lua_pushstring(lua, text);
    } else if (row->unit == TBX_UNIT_CHOICE) {
        int length;
        const char *word = nth_word(row->words, value, &length);
        if (is_boolean_word(word))
            lua_pushboolean(lua, word[0] == 't');
        else
            lua_pushlstring(lua, word, length);
    } else {
        lua_pushnumber(lua, tbx_unit_out(row->unit, value, tick_rate));
    }
}

bool tbx_field_set(tbx_fields *fields, int field, tbx_value value, int tick_rate, tbx_error *error) {
    if (!tbx_value_convert(value, &tbx_field_table[field], tick_rate, &fields->values[field], error))
        return false;
    if (field == TBX_FIELD_w || field == TBX_FIELD_h) fields->radius = 0;
    if (field == TBX_FIELD_radius && fields->radius) fields->w = fields->h = 2 * fields->radius;
    return true;
}

int tbx_find_field(const char *name) {
    for (int field = 0; field < TBX_FIELD_COUNT; field++)
        if (name[0] == tbx_field_table[field].name[0] && strcmp(name, tbx_field_table[field].name) == 0)
            return field;
    return -1;
}
