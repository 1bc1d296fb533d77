#include "connection.h"

#include <stdlib.h>
#include <string.h>

const method OPEN = {"open", NULL, C_BOOL, {{"options", C_MAP}}}, CLOSE = {"close"};

GDExtensionVariantType godot_type_of(c_type type) {
    static const GDExtensionVariantType types[C_STRUCT + 1] = {
        [C_BOOL] = TYPE(BOOL),   [C_INT32] = TYPE(INT),   [C_UINT32] = TYPE(INT),
        [C_INT64] = TYPE(INT),   [C_SIZE] = TYPE(INT),    [C_DOUBLE] = TYPE(FLOAT),
        [C_TEXT] = TYPE(STRING), [C_ENUM] = TYPE(STRING), [C_MAP] = TYPE(DICTIONARY)};
    return types[type];
}

variant variant_of_enum(int value, const char *const *names) {
    for (; *names && value > 0; value--) names++;
    return variant_of_text(*names ? *names : "unknown");
}

static variant variant_of_points(tbx_points points) {
    variant numbers = variant_empty(TYPE(ARRAY));
    for (size_t index = 0; index < 2 * points.count; index++)
        variant_append(&numbers, variant_of_number(points.xy[index]));
    return variant_converted(TYPE(PACKED_FLOAT64_ARRAY), numbers);
}

static variant variant_of_field(const void *at, const field *read) {
    const tbx_data *data = at;
    switch (read->type) {
    case C_BOOL: return variant_of_flag(*(const bool *)at);
    case C_INT32: return variant_of_whole(*(const int32_t *)at);
    case C_UINT32: return variant_of_whole(*(const uint32_t *)at);
    case C_INT64: return variant_of_whole(*(const int64_t *)at);
    case C_DOUBLE: return variant_of_number(*(const double *)at);
    case C_TEXT: return variant_of_text(*(const char *const *)at);
    case C_ENUM: return variant_of_enum(*(const int *)at, read->values);
    case C_POINTS: return variant_of_points(*(const tbx_points *)at);
    case C_MAP: return data->size ? variant_of_data(*data) : variant_empty(TYPE(DICTIONARY));
    default: return variant_of_data(*data);
    }
}

variant variant_of_struct(const void *from, field *fields) {
    if (!from) return (variant){0};
    variant made = variant_empty(TYPE(DICTIONARY));
    for (field *each = fields; each->name; each++) {
        if (variant_type(&each->key) == TYPE(NIL)) each->key = variant_of_text(each->name);
        variant_set(&made, &each->key, variant_of_field((const char *)from + each->offset, each));
    }
    return made;
}

// What the arguments of one call point to.
typedef struct {
    char *texts[sizeof(tbx_client_options) / sizeof(char *)];
    size_t count;
    uint8_t data[MAX_DATA];
} storage;

// Writes a value of the field's type. Returns false after reporting that it has another.
static bool read_field(const variant *value, const field *wanted, void *to, storage *kept) {
    if (wanted->type == C_DATA) return variant_data(value, kept->data, to);
    GDExtensionVariantType type = variant_type(value), expected = godot_type_of(wanted->type);
    bool is_number = type == TYPE(INT) || type == TYPE(FLOAT),
         is_text = type == TYPE(STRING) || type == TYPE(STRING_NAME);
    if (wanted->type == C_BOOL ? type != TYPE(BOOL) : wanted->type == C_TEXT ? !is_text : !is_number) {
        report_error(wanted->name, expected == TYPE(BOOL)     ? "expected a bool"
                                   : expected == TYPE(STRING) ? "expected a string"
                                                              : "expected a number");
        return false;
    }
    switch (wanted->type) {
    case C_BOOL: *(bool *)to = variant_flag(value); break;
    case C_DOUBLE: *(double *)to = variant_number(value); break;
    case C_TEXT: *(const char **)to = kept->texts[kept->count++] = variant_text(value, NULL); break;
    case C_SIZE: *(size_t *)to = (size_t)variant_whole(value); break;
    default: *(uint32_t *)to = (uint32_t)variant_whole(value);
    }
    return true;
}

static bool read_option(const variant *given, const variant *key, tbx_client_options *options,
                        storage *kept) {
    char *name = variant_text(key, NULL);
    const field *option = OPTIONS;
    while (option->name && strcmp(option->name, name) != 0) option++;
    if (!option->name) report_error(name, "there is no such option");
    free(name);
    variant value = variant_get(given, key);
    bool is_read = option->name && read_field(&value, option, (char *)options + option->offset, kept);
    variant_drop(value);
    return is_read;
}

static bool open_client(connection *self, const variant *given, storage *kept) {
    bool is_read = variant_type(given) == TYPE(DICTIONARY);
    if (!is_read) report_error("options", "expected a dictionary");
    tbx_client_options options = {0};
    variant keys = variant_call(given, "keys", NULL), count = variant_call(given, "size", NULL);
    for (int64_t index = 0; is_read && index < variant_whole(&count); index++) {
        variant at = variant_of_whole(index), key = variant_get(&keys, &at);
        is_read = read_option(given, &key, &options, kept);
        variant_drop(key);
    }
    variant_drop(keys);
    if (is_read) self->client = tbx_client_connect_sized(&options, sizeof options);
    return is_read;
}

static variant call_client(tbx_client *client, const method *called, const variant *const *arguments,
                           storage *kept) {
    argument given[MAX_PARAMETERS];
    bool is_read = client != NULL;
    if (!is_read) report_error(called->name, "the connection is not open");
    for (size_t index = 0; is_read && called->parameters[index].name; index++)
        is_read = read_field(arguments[index], &called->parameters[index], &given[index], kept);
    return is_read ? called->call(client, given) : variant_empty(godot_type_of(called->result));
}

variant connection_call(connection *self, const method *called, const variant *const *arguments) {
    storage kept;
    kept.count = 0;
    variant result = {0};
    if (called->call) {
        result = call_client(self->client, called, arguments, &kept);
    } else {
        tbx_client_free(self->client);
        self->client = NULL;
        if (called == &OPEN) result = variant_of_flag(open_client(self, arguments[0], &kept));
    }
    while (kept.count > 0) free(kept.texts[--kept.count]);
    return result;
}
