#include "replay/head.h"

#include "motion/fields.h"
#include "text/printable.h"
#include "wire/control.h"

#include <jansson.h>

#define MAX_NUMBER (INT64_C(1) << 52)

// A string that is not UTF-8, such as some folder names, is left out.
char *tbx_head_write(const tbx_replay_head *head) {
    json_t *object = json_object();
#define WRITE_TEXT(name, most) json_object_set_new(object, #name, json_string(head->name));
#define WRITE_NUMBER(name) json_object_set_new(object, #name, json_integer(head->name));
    TBX_HEAD_TEXTS(WRITE_TEXT)
    TBX_HEAD_NUMBERS(WRITE_NUMBER)
    char *text = json_dumps(object, JSON_COMPACT);
    json_decref(object);
    return text;
}

static void read_text(const json_t *value, char *text, size_t capacity) {
    tbx_span_copy(text, capacity, tbx_span_of(json_string_value(value)));
    tbx_make_printable(text);
}

bool tbx_head_read(const tbx_block *block, tbx_replay_head *head, tbx_error *error) {
    bool fits = block->type == TBX_BLOCK_HEAD && block->bytes.size <= TBX_MAX_HEAD_BLOCK;
    json_t *object = fits ? json_loadb((const char *)block->bytes.data, block->bytes.size, 0, NULL) : NULL;
#define READ_TEXT(name, most) read_text(json_object_get(object, #name), head->name, sizeof head->name);
#define READ_NUMBER(name) \
    head->name = tbx_clamp(json_integer_value(json_object_get(object, #name)), 0, MAX_NUMBER);
    TBX_HEAD_TEXTS(READ_TEXT)
    TBX_HEAD_NUMBERS(READ_NUMBER)
    json_decref(object);
    head->simulation = tbx_max(head->simulation, 1);
    if (head->tick_rate < TBX_MIN_TICK_RATE || head->tick_rate > TBX_MAX_TICK_RATE)
        return TBX_FAIL(error, "damaged: it does not begin with a head that can be read");
    return head->protocol <= TBX_PROTOCOL_VERSION ||
           TBX_FAIL(error, "a replay of protocol version %lld, and this Tickbox reads up to version %d",
                    (long long)head->protocol, TBX_PROTOCOL_VERSION);
}
