// The words that mark walls, spawns, pickups and the game's own kinds, and how marks override each other.
#include "game/tiled/marks.h"

#include "game/tiled/properties.h"

#include <string.h>

// Each also in the plural.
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

typedef enum { NO_ROLE, SOLID, ONE_WAY, PLATFORM, ACTIVE, PATH } property_role;

static const struct {
    const char *name;
    property_role role;
} usual_properties[] = {
    {"solid", SOLID},     {"collides", SOLID},       {"collidable", SOLID},  {"collision", SOLID},
    {"one way", ONE_WAY}, {"jump through", ONE_WAY}, {"platform", PLATFORM}, {"vx", ACTIVE},
    {"vy", ACTIVE},       {"speed", ACTIVE},         {"lifetime", ACTIVE},   {"path", PATH},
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

// The first meaning of a word stays.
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

static void define_word(tbx_words *words, const char *word, bool plural, tbx_marks meaning) {
    folded_word folded;
    fold(word, &folded);
    define(words->meaning_by_word, folded.text, words->meanings.count);
    if (plural) define_plurals(words->meaning_by_word, &folded, words->meanings.count);
    TBX_PUSH(&words->meanings, meaning);
}

static void define_usual(tbx_words *words, const char *const *list, size_t count, tbx_marks meaning) {
    for (size_t i = 0; i < count; i++) define_word(words, list[i], true, meaning);
}

static void define_property(tbx_words *words, const char *name, property_role role) {
    folded_word folded;
    fold(name, &folded);
    define(words->role_by_property, folded.text, role);
}

static tbx_marks marks_of_kind(const tbx_words *words, const char *kind) {
    if (strcmp(kind, "wall") == 0) return (tbx_marks){.kind = words->wall, .solid = TBX_YES};
    // Players come by joining: one drawn on a map shows where.
    return (tbx_marks){.kind = strcmp(kind, "player") == 0 ? words->spawn : kind};
}

static const char *own_string(const tbx_map_vocabulary *vocabulary, const char *kind) {
    for (size_t i = 0; i < vocabulary->kind_count; i++)
        if (strcmp(vocabulary->kinds[i], kind) == 0) return vocabulary->kinds[i];
    return kind;
}

static void define_game_words(tbx_words *words, const tbx_map_vocabulary *vocabulary, bool plural) {
    for (size_t i = 0; i < vocabulary->alias_count; i++) {
        tbx_map_alias alias = vocabulary->aliases[i];
        define_word(words, alias.word, plural, marks_of_kind(words, own_string(vocabulary, alias.kind)));
        if (strcmp(alias.kind, "wall") == 0) define_property(words, alias.word, SOLID);
    }
    for (size_t i = 0; i < vocabulary->kind_count; i++)
        define_word(words, vocabulary->kinds[i], plural, marks_of_kind(words, vocabulary->kinds[i]));
}

void tbx_words_init(tbx_words *words, const tbx_map_vocabulary *vocabulary) {
    *words = (tbx_words){.wall = own_string(vocabulary, "wall"),
                         .spawn = own_string(vocabulary, "spawn"),
                         .meaning_by_word = json_object(),
                         .role_by_property = json_object()};
    TBX_PUSH(&words->meanings, (tbx_marks){0}); // of an unknown word

    // Singulars first: a kind named "spikes" must not be taken for the plural of "spike".
    define_game_words(words, vocabulary, false);
    define_game_words(words, vocabulary, true);
    define_usual(words, wall_words, TBX_COUNT(wall_words), marks_of_kind(words, "wall"));
    define_usual(words, one_way_words, TBX_COUNT(one_way_words), (tbx_marks){words->wall, TBX_YES, TBX_YES});
    define_usual(words, spawn_words, TBX_COUNT(spawn_words), (tbx_marks){words->spawn});
    if (vocabulary->pickup_kind)
        define_usual(words, pickup_words, TBX_COUNT(pickup_words),
                     marks_of_kind(words, own_string(vocabulary, vocabulary->pickup_kind)));
    define_word(words, "platform", false, (tbx_marks){.platform = TBX_YES});
    for (size_t i = 0; i < TBX_COUNT(usual_properties); i++)
        define_property(words, usual_properties[i].name, usual_properties[i].role);
}

void tbx_words_free(tbx_words *words) {
    free(words->meanings.items);
    json_decref(words->meaning_by_word);
    json_decref(words->role_by_property);
}

bool tbx_words_is_wall(const tbx_words *words, const char *name) {
    folded_word folded;
    fold(name, &folded);
    return words->meanings.items[look_up(words->meaning_by_word, folded.text)].kind == words->wall;
}

// People number their spawns and layers: "Spawn 2".
static tbx_marks meaning_of(const tbx_words *words, const char *word) {
    folded_word folded;
    fold(word, &folded);
    size_t index = look_up(words->meaning_by_word, folded.text);
    while (folded.length && strchr("0123456789", folded.text[folded.length - 1]))
        folded.text[--folded.length] = 0;
    return words->meanings.items[index ? index : look_up(words->meaning_by_word, folded.text)];
}

tbx_marks tbx_marks_of_words(const tbx_words *words, const char *class_name, const char *name,
                             tbx_report *report) {
    tbx_marks by_class = meaning_of(words, class_name);
    if (by_class.kind) return by_class;
    if (!by_class.platform) tbx_report_ignored(report, class_name);
    tbx_marks by_name = meaning_of(words, name);
    by_name.platform = by_class.platform;
    return by_name;
}

static bool says(const json_t *value, const char *word) {
    folded_word folded;
    fold(json_string_value(value), &folded);
    return strcmp(folded.text, word) == 0;
}

static tbx_answer answer_of(const json_t *value) {
    double number;
    if (tbx_value_number(value, &number)) return number != 0 ? TBX_YES : TBX_NO;
    if (json_is_true(value) || says(value, "true") || says(value, "yes")) return TBX_YES;
    return json_is_false(value) || says(value, "false") || says(value, "no") ? TBX_NO : TBX_UNSAID;
}

// Among the properties of one thing, a yes beats a no, whatever their order.
static void hear(tbx_answer *known, tbx_answer answer) {
    if (answer > *known) *known = answer;
}

tbx_marks tbx_marks_of_properties(const tbx_words *words, const json_t *properties) {
    tbx_marks marks = {0};
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const json_t *property = json_array_get(properties, i), *value = json_object_get(property, "value");
        folded_word name;
        fold(tbx_property_name(property), &name);
        property_role role = (property_role)look_up(words->role_by_property, name.text);
        if (role == SOLID && says(value, "top")) marks.solid = marks.one_way = TBX_YES;
        if (role == SOLID) hear(&marks.solid, answer_of(value));
        if (role == ONE_WAY) hear(&marks.one_way, answer_of(value));
        if (role == PLATFORM) hear(&marks.platform, answer_of(value));
        if (role == PATH) marks.path = property;
        marks.active |= role == ACTIVE || role == PATH;
    }
    if (marks.one_way == TBX_YES && !marks.solid) marks.solid = TBX_YES;
    return marks;
}

tbx_marks tbx_marks_over(tbx_marks outer, tbx_marks inner) {
    if (!inner.one_way && inner.platform == TBX_YES && outer.solid == TBX_YES) inner.one_way = TBX_YES;
    return (tbx_marks){.kind = inner.kind ? inner.kind : outer.kind,
                       .solid = inner.solid ? inner.solid : outer.solid,
                       .one_way = inner.one_way ? inner.one_way : outer.one_way,
                       .platform = inner.platform ? inner.platform : outer.platform,
                       .active = inner.active || outer.active,
                       .path = inner.path ? inner.path : outer.path};
}

bool tbx_marks_pick_kind(const tbx_words *words, const tbx_marks *marks) {
    return marks->kind && marks->kind != words->wall;
}
