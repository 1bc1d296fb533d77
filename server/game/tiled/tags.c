// Turns names, classes and properties into tags, and merges inner tags over outer ones.
#include "game/tiled/tags.h"

#include "game/tiled/properties.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

// The built-in words. Their plurals match too.
static const char *const wall_words[] = {
    "wall",          "wall layer",       "solid",           "solid tile",     "obstacle",
    "collide",       "collider",         "collidable",      "collision",      "collision line",
    "collision box", "collision object", "collision shape", "collision tile", "collision layer",
    "collision map"};
static const char *const one_way_words[] = {"one way",           "one way platform", "one way wall",
                                            "one way collision", "jump through",     "semi solid"};
static const char *const spawn_words[] = {
    "spawn",  "spawner",      "spawn point",  "start point",        "start position",
    "player", "player start", "player spawn", "player spawn point", "main player"};
static const char *const pickup_words[] = {"coin", "pickup", "collectible", "collectable"};

// With one of these in its name, a layer is only a picture of walls.
static const char *const picture_words[] = {"no",         "non",   "not",        "without", "fake",
                                            "deco",       "decor", "decoration", "detail",  "shadow",
                                            "background", "bg",    "above",      "behind"};

typedef enum { NO_ROLE, SOLID, ONE_WAY, PLATFORM, ACTIVE, PATH } property_role;

static const struct {
    const char *name;
    property_role role;
} builtin_properties[] = {
    {"platform", PLATFORM}, {"vx", ACTIVE},       {"vy", ACTIVE},
    {"speed", ACTIVE},      {"lifetime", ACTIVE}, {"path", PATH},
};

typedef struct {
    char text[TBX_MAX_NAME_BYTES + sizeof "ies"];
    size_t length;
} folded_word;

// Not tolower, which follows the locale.
static void fold(const char *word, folded_word *out) {
    out->length = 0;
    for (const char *at = tbx_name_is_usable(word) ? word : ""; *at; at++)
        if (*at != ' ' && *at != '-' && *at != '_')
            out->text[out->length++] = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
    out->text[out->length] = 0;
}

// The first definition of a word wins.
static void define(json_t *table, const char *key, size_t value) {
    if (key[0] && !json_object_get(table, key))
        json_object_set_new_nocheck(table, key, json_integer((json_int_t)value));
}

static size_t look_up(const json_t *table, const char *key) {
    return (size_t)json_integer_value(json_object_get(table, key));
}

static void define_plurals(json_t *table, folded_word *word, size_t value) {
    if (word->length == 0) return;
    char *end = word->text + word->length, last = end[-1];
    memcpy(end, "s", sizeof "s");
    define(table, word->text, value);
    memcpy(end, "es", sizeof "es");
    if (strchr("sxzho", last)) define(table, word->text, value);
    memcpy(end - 1, "ies", sizeof "ies");
    if (last == 'y') define(table, word->text, value);
}

static void define_word(tbx_dictionary *dictionary, const char *word, bool plural, tbx_tags meaning) {
    folded_word folded;
    fold(word, &folded);
    define(dictionary->meaning_by_word, folded.text, dictionary->meanings.count);
    if (plural) define_plurals(dictionary->meaning_by_word, &folded, dictionary->meanings.count);
    TBX_PUSH(&dictionary->meanings, meaning);
}

static void define_builtin(tbx_dictionary *dictionary, const char *const *list, size_t count,
                           tbx_tags meaning) {
    for (size_t i = 0; i < count; i++) define_word(dictionary, list[i], true, meaning);
}

static void define_all(json_t *table, const char *const *list, size_t count, size_t value) {
    for (size_t i = 0; i < count; i++) {
        folded_word folded;
        fold(list[i], &folded);
        define(table, folded.text, value);
        define_plurals(table, &folded, value);
    }
}

// The words for walls also count as a property's name, and as a part of a layer's.
static void define_wall_words(tbx_dictionary *dictionary, const char *const *list, size_t count,
                              property_role role) {
    define_all(dictionary->role_by_property, list, count, role);
    define_all(dictionary->meaning_by_part, list, count, dictionary->meanings.count);
    define_builtin(dictionary, list, count,
                   (tbx_tags){dictionary->wall, TBX_YES, role == ONE_WAY ? TBX_YES : TBX_UNSET});
}

static void define_property(tbx_dictionary *dictionary, const char *name, property_role role) {
    folded_word folded;
    fold(name, &folded);
    define(dictionary->role_by_property, folded.text, role);
}

static tbx_tags tags_of_kind(const tbx_dictionary *dictionary, const char *kind) {
    if (strcmp(kind, "wall") == 0) return (tbx_tags){.kind = dictionary->wall, .solid = TBX_YES};
    // Players only enter by joining, so a player drawn on a map is a spawn point.
    return (tbx_tags){.kind = strcmp(kind, "player") == 0 ? dictionary->spawn : kind};
}

static const char *own_string(const tbx_map_vocabulary *vocabulary, const char *kind) {
    for (size_t i = 0; i < vocabulary->kind_count; i++)
        if (strcmp(vocabulary->kinds[i], kind) == 0) return vocabulary->kinds[i];
    return kind;
}

// Reads "7", "1-40" or "tileset:0-15".
static void define_range(tbx_dictionary *dictionary, const char *word, tbx_tags meaning) {
    const char *colon = strrchr(word, ':'), *numbers = colon ? colon + 1 : word;
    char *end;
    if (numbers[strspn(numbers, " 0123456789-")] || !strpbrk(numbers, "0123456789")) return;
    unsigned long first = strtoul(numbers, &end, 10), last = first;
    end += strspn(end, " ");
    if (*end == '-') last = strtoul(end + 1, &end, 10);
    if (!*end && first <= last && last <= UINT32_MAX)
        TBX_PUSH(&dictionary->ranges, (tbx_tile_range){word, colon ? (size_t)(colon - word) : 0,
                                                       (uint32_t)first, (uint32_t)last, meaning});
}

static void define_alias(tbx_dictionary *dictionary, const char *word, tbx_tags meaning) {
    folded_word folded;
    fold(word, &folded);
    define_range(dictionary, word, meaning);
    if (meaning.solid && !strchr(word, '='))
        define_property(dictionary, word, meaning.one_way ? ONE_WAY : SOLID);
    else
        define(dictionary->meaning_by_property, folded.text, dictionary->meanings.count);
}

static void define_game_words(tbx_dictionary *dictionary, const tbx_map_vocabulary *vocabulary, bool plural) {
    for (size_t i = 0; i < vocabulary->alias_count; i++) {
        tbx_map_alias alias = vocabulary->aliases[i];
        tbx_tags meaning = tags_of_kind(dictionary, own_string(vocabulary, alias.kind));
        if (alias.is_one_way) meaning.one_way = TBX_YES;
        if (!plural) define_alias(dictionary, alias.word, meaning);
        define_word(dictionary, alias.word, plural, meaning);
    }
    for (size_t i = 0; i < vocabulary->kind_count; i++)
        define_word(dictionary, vocabulary->kinds[i], plural, tags_of_kind(dictionary, vocabulary->kinds[i]));
}

void tbx_dictionary_init(tbx_dictionary *dictionary, const tbx_map_vocabulary *vocabulary) {
    *dictionary = (tbx_dictionary){.wall = own_string(vocabulary, "wall"),
                                   .spawn = own_string(vocabulary, "spawn"),
                                   .meaning_by_word = json_object(),
                                   .role_by_property = json_object(),
                                   .meaning_by_property = json_object(),
                                   .meaning_by_part = json_object()};
    TBX_PUSH(&dictionary->meanings, (tbx_tags){0}); // index 0 is for unknown words

    // Singulars first: a kind named "spikes" must not be taken for the plural of "spike".
    define_game_words(dictionary, vocabulary, false);
    define_game_words(dictionary, vocabulary, true);
    define_wall_words(dictionary, wall_words, TBX_COUNT(wall_words), SOLID);
    define_wall_words(dictionary, one_way_words, TBX_COUNT(one_way_words), ONE_WAY);
    define_all(dictionary->meaning_by_part, picture_words, TBX_COUNT(picture_words),
               dictionary->meanings.count);
    TBX_PUSH(&dictionary->meanings, (tbx_tags){.solid = TBX_NO});
    define_builtin(dictionary, spawn_words, TBX_COUNT(spawn_words), (tbx_tags){dictionary->spawn});
    if (vocabulary->pickup_kind)
        define_builtin(dictionary, pickup_words, TBX_COUNT(pickup_words),
                       tags_of_kind(dictionary, own_string(vocabulary, vocabulary->pickup_kind)));
    define_word(dictionary, "platform", false, (tbx_tags){.platform = TBX_YES});
    for (size_t i = 0; i < TBX_COUNT(builtin_properties); i++)
        define_property(dictionary, builtin_properties[i].name, builtin_properties[i].role);
}

void tbx_dictionary_free(tbx_dictionary *dictionary) {
    free(dictionary->meanings.items);
    json_decref(dictionary->meaning_by_word);
    json_decref(dictionary->role_by_property);
    json_decref(dictionary->meaning_by_property);
    json_decref(dictionary->meaning_by_part);
    free(dictionary->ranges.items);
}

bool tbx_dictionary_is_wall(const tbx_dictionary *dictionary, const char *name) {
    folded_word folded;
    fold(name, &folded);
    return dictionary->meanings.items[look_up(dictionary->meaning_by_word, folded.text)].kind ==
           dictionary->wall;
}

// Ignores a trailing number, as in "Spawn 2".
static tbx_tags meaning_of(const tbx_dictionary *dictionary, const char *word) {
    folded_word folded;
    fold(word, &folded);
    size_t index = look_up(dictionary->meaning_by_word, folded.text);
    while (folded.length && strchr("0123456789", folded.text[folded.length - 1]))
        folded.text[--folded.length] = 0;
    return dictionary->meanings.items[index ? index : look_up(dictionary->meaning_by_word, folded.text)];
}

const char *tbx_dictionary_kind(const tbx_dictionary *dictionary, const char *word) {
    return meaning_of(dictionary, word).kind;
}

tbx_tags tbx_tags_of_words(const tbx_dictionary *dictionary, const char *class_name, const char *name,
                           tbx_report *report) {
    tbx_tags by_class = meaning_of(dictionary, class_name);
    if (by_class.kind) return by_class;
    if (!by_class.platform) tbx_report_ignored(report, class_name);
    tbx_tags by_name = meaning_of(dictionary, name);
    by_name.platform = by_class.platform;
    by_name.has_unknown_class = class_name && !by_class.platform;
    return by_name;
}

static bool is_letter(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (uint8_t)byte >= 0x80;
}

// A word ends with its letters, or before the capital in "houseWalls".
static const char *end_of_word(const char *word) {
    const char *end = word;
    while (is_letter(*end) && !(end > word && end[-1] >= 'a' && end[-1] <= 'z' && *end >= 'A' && *end <= 'Z'))
        end++;
    return end;
}

static tbx_tags meaning_in(const tbx_dictionary *dictionary, const json_t *table, const char *start,
                           const char *end) {
    char word[TBX_MAX_NAME_BYTES + 1];
    folded_word folded;
    snprintf(word, sizeof word, "%.*s", (int)(end - start), start);
    fold(word, &folded);
    return dictionary->meanings.items[look_up(table, folded.text)];
}

tbx_tags tbx_tags_of_parts(const tbx_dictionary *dictionary, const char *name) {
    tbx_tags tags = {0};
    for (const char *word = tbx_name_is_usable(name) ? name : "", *last = word, *end; *word; word = end) {
        if ((end = end_of_word(word)) == word) {
            end++;
            continue;
        }
        tbx_tags alone = meaning_in(dictionary, dictionary->meaning_by_part, word, end),
                 whole = meaning_in(dictionary, dictionary->meaning_by_word, word, end),
                 pair = meaning_in(dictionary, dictionary->meaning_by_part, last, end);
        if (alone.solid == TBX_NO ||
            (tbx_tags_have_kind(dictionary, &whole) && whole.kind != dictionary->spawn))
            return (tbx_tags){0};
        tags = tbx_tags_merge(tags, pair.one_way ? pair : alone);
        last = word;
    }
    return tags;
}

tbx_tags tbx_tags_of_number(const tbx_dictionary *dictionary, const char *tileset, uint32_t id,
                            uint32_t gid) {
    TBX_EACH (const tbx_tile_range, range, &dictionary->ranges) {
        size_t size = range->tileset_size;
        uint32_t number = size ? id : gid;
        if (number >= range->first && number <= range->last &&
            (!size || (tileset && strncasecmp(tileset, range->tileset, size) == 0 && !tileset[size])))
            return range->tags;
    }
    return (tbx_tags){0};
}

static bool equals_word(const json_t *value, const char *word) {
    folded_word folded;
    fold(json_string_value(value), &folded);
    return strcmp(folded.text, word) == 0;
}

static tbx_tristate tristate_of(const json_t *value) {
    double number;
    if (tbx_value_number(value, &number)) return number != 0 ? TBX_YES : TBX_NO;
    if (json_is_true(value) || equals_word(value, "true") || equals_word(value, "yes")) return TBX_YES;
    return json_is_false(value) || equals_word(value, "false") || equals_word(value, "no") ? TBX_NO
                                                                                           : TBX_UNSET;
}

// If one thing's properties disagree, yes wins, whatever their order.
static void merge_tristate(tbx_tristate *known, tbx_tristate answer) {
    if (answer > *known) *known = answer;
}

// An alias names a property that is true, or one with a given value.
static tbx_tags meaning_of_property(const tbx_dictionary *dictionary, const char *name, const json_t *value) {
    if (json_object_size(dictionary->meaning_by_property) == 0) return (tbx_tags){0};
    char text[TBX_MAX_NAME_BYTES + 32]; // longer than any alias, so what is cut short matches none
    double number;
    if (tbx_value_number(value, &number))
        snprintf(text, sizeof text, "%s=%.15g", name, number);
    else
        snprintf(text, sizeof text, "%s=%s", name,
                 json_is_string(value) ? json_string_value(value)
                 : json_is_true(value) ? "true"
                                       : "false");
    tbx_tags tags = meaning_in(dictionary, dictionary->meaning_by_property, text, text + strlen(text));
    if (tags.kind || !(json_is_true(value) || equals_word(value, "true"))) return tags;
    return dictionary->meanings.items[look_up(dictionary->meaning_by_property, name)];
}

tbx_tags tbx_tags_of_properties(const tbx_dictionary *dictionary, const json_t *properties) {
    tbx_tags tags = {0};
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const json_t *property = json_array_get(properties, i), *value = json_object_get(property, "value");
        folded_word name;
        fold(tbx_property_name(property), &name);
        tags = tbx_tags_merge(meaning_of_property(dictionary, name.text, value), tags);
        property_role role = (property_role)look_up(dictionary->role_by_property, name.text);
        if (role == SOLID && equals_word(value, "top")) tags.solid = tags.one_way = TBX_YES;
        if (role == SOLID) merge_tristate(&tags.solid, tristate_of(value));
        if (role == ONE_WAY) merge_tristate(&tags.one_way, tristate_of(value));
        if (role == PLATFORM) merge_tristate(&tags.platform, tristate_of(value));
        if (role == PATH) tags.path = property;
        tags.active |= role == ACTIVE || role == PATH;
    }
    if (tags.one_way == TBX_YES && !tags.solid) tags.solid = TBX_YES;
    return tags;
}

tbx_tags tbx_tags_merge(tbx_tags outer, tbx_tags inner) {
    if (!inner.one_way && inner.platform == TBX_YES && outer.solid == TBX_YES) inner.one_way = TBX_YES;
    return (tbx_tags){.kind = inner.kind ? inner.kind : outer.kind,
                      .solid = inner.solid ? inner.solid : outer.solid,
                      .one_way = inner.one_way ? inner.one_way : outer.one_way,
                      .platform = inner.platform ? inner.platform : outer.platform,
                      .has_unknown_class = inner.has_unknown_class || outer.has_unknown_class,
                      .active = inner.active || outer.active,
                      .path = inner.path ? inner.path : outer.path};
}

tbx_tags tbx_tags_with_properties(tbx_tags words, tbx_tags properties) {
    if (words.kind) properties.kind = NULL;
    return tbx_tags_merge(words, properties);
}

bool tbx_tags_have_kind(const tbx_dictionary *dictionary, const tbx_tags *tags) {
    return tags->kind && tags->kind != dictionary->wall;
}
