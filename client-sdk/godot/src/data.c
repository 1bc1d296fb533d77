#include "data.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_DEPTH = 32 };

static variant read_value(tbx_data *rest, int depth) {
    tbx_item item;
    if (depth > MAX_DEPTH || !tbx_data_next(rest, &item) || item.type == TBX_ITEM_NIL) return (variant){0};
    if (item.type == TBX_ITEM_BOOL) return variant_of_flag(item.number != 0);
    if (item.type == TBX_ITEM_TEXT) return variant_of_utf8(item.bytes, item.size);
    if (item.type == TBX_ITEM_NUMBER) {
        bool is_whole = item.number == floor(item.number) && fabs(item.number) <= 0x1p53;
        return is_whole ? variant_of_whole((int64_t)item.number) : variant_of_number(item.number);
    }
    if (item.type == TBX_ITEM_BYTES) {
        variant bytes = variant_empty(TYPE(ARRAY));
        for (size_t index = 0; index < item.size; index++)
            variant_append(&bytes, variant_of_whole((uint8_t)item.bytes[index]));
        return variant_converted(TYPE(PACKED_BYTE_ARRAY), bytes);
    }
    variant group = variant_empty(item.type == TBX_ITEM_MAP ? TYPE(DICTIONARY) : TYPE(ARRAY));
    for (size_t index = 0; index < item.size && depth < MAX_DEPTH && rest->size > 0; index++) {
        variant first = read_value(rest, depth + 1);
        if (item.type == TBX_ITEM_LIST) {
            variant_append(&group, first);
        } else {
            variant_set(&group, &first, read_value(rest, depth + 1));
            variant_drop(first);
        }
    }
    return group;
}

variant variant_of_data(tbx_data data) {
    return read_value(&data, 0);
}

// Each item takes at least a byte, so the limit of bytes also ends a value that holds itself.
typedef struct {
    tbx_item items[MAX_DATA];
    size_t count;
    const char *problem;
} item_list;

static const char TOO_LARGE[] = "it is past the limit of 256 bytes";

static size_t size_of(const variant *group) {
    variant size = variant_call(group, "size", NULL);
    return (size_t)variant_whole(&size);
}

static variant item_at(const variant *array, size_t index) {
    variant key = variant_of_whole((int64_t)index);
    return variant_get(array, &key);
}

static tbx_item bytes_item(const variant *array) {
    size_t size = size_of(array);
    char *bytes = calloc(size + 1, 1);
    if (!bytes) abort();
    for (size_t index = 0; index < size && index < MAX_DATA; index++) {
        variant byte = item_at(array, index);
        bytes[index] = (char)variant_whole(&byte);
    }
    return (tbx_item){TBX_ITEM_BYTES, .bytes = bytes, .size = size};
}

static void add_value(item_list *list, const variant *value);

static void add_members(item_list *list, const variant *group, bool is_map) {
    variant keys = is_map ? variant_call(group, "keys", NULL) : (variant){0};
    for (size_t index = 0, size = size_of(group); index < size && !list->problem; index++) {
        variant key = is_map ? item_at(&keys, index) : variant_of_whole((int64_t)index);
        variant member = variant_get(group, &key);
        if (is_map) add_value(list, &key);
        add_value(list, &member);
        variant_drop(member);
        variant_drop(key);
    }
    variant_drop(keys);
}

static void add_value(item_list *list, const variant *value) {
    if (list->count == MAX_DATA) list->problem = TOO_LARGE;
    if (list->problem) return;
    tbx_item *item = &list->items[list->count++];
    GDExtensionVariantType type = variant_type(value);
    if (type == TYPE(BOOL) || type == TYPE(INT) || type == TYPE(FLOAT)) {
        *item = (tbx_item){type == TYPE(BOOL) ? TBX_ITEM_BOOL : TBX_ITEM_NUMBER, variant_number(value)};
    } else if (type == TYPE(STRING) || type == TYPE(STRING_NAME)) {
        item->type = TBX_ITEM_TEXT;
        item->bytes = variant_text(value, &item->size);
    } else if (type == TYPE(PACKED_BYTE_ARRAY)) {
        *item = bytes_item(value);
    } else if (type == TYPE(DICTIONARY) || type >= TYPE(ARRAY)) { // the packed arrays come last
        *item = (tbx_item){type == TYPE(DICTIONARY) ? TBX_ITEM_MAP : TBX_ITEM_LIST, .size = size_of(value)};
        add_members(list, value, type == TYPE(DICTIONARY));
    } else if (type != TYPE(NIL)) {
        list->problem = "expected null, a bool, a number, a string, an array or a dictionary";
    }
}

bool variant_data(const variant *value, uint8_t buffer[MAX_DATA], tbx_data *data) {
    item_list list = {0};
    if (variant_type(value) != TYPE(NIL)) add_value(&list, value);
    *data = list.problem ? (tbx_data){0} : tbx_data_build(buffer, MAX_DATA, list.items, list.count);
    if (data->size > MAX_DATA) list.problem = TOO_LARGE;
    for (size_t index = 0; index < list.count; index++) free((void *)list.items[index].bytes);
    if (list.problem) report_error("data", list.problem);
    return !list.problem;
}
