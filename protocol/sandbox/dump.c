#include "sandbox/dump.h"

enum { VERSION_AT = 4, FORMAT_AT = 5, VERSION = 0x54 };
enum { CONSTANT_TYPE_MASK = 15, NUMBER_BYTES = 8 };

static int append(lua_State *lua, const void *data, size_t size, void *bytes) {
    (void)lua;
    tbx_bytes_append(bytes, data, size);
    return 0;
}

bool tbx_dump_function(lua_State *lua, bool strip, tbx_bytes *bytes) {
    bytes->count = 0;
    lua_dump(lua, append, bytes, strip);
    return bytes->count > TBX_DUMP_HEADER_BYTES && bytes->items[VERSION_AT] == VERSION &&
           bytes->items[FORMAT_AT] == 0;
}

size_t tbx_dump_read_size(const uint8_t **at) {
    size_t size = 0;
    do size = size << 7 | (**at & 0x7f);
    while (!(*(*at)++ & 0x80));
    return size;
}

// Reads a count, and passes over that many items. Returns where they start.
static const uint8_t *skip_items(const uint8_t **at, size_t item_bytes, size_t *count) {
    *count = tbx_dump_read_size(at);
    const uint8_t *items = *at;
    *at += *count * item_bytes;
    return items;
}

static void skip_string(const uint8_t **at) {
    size_t size = tbx_dump_read_size(at);
    *at += size ? size - 1 : 0;
}

tbx_dumped_head tbx_dump_read_head(const uint8_t **at) {
    tbx_dumped_head head;
    size_t count;
    skip_string(at);
    head.line = (int)tbx_dump_read_size(at);
    head.last_line = (int)tbx_dump_read_size(at);
    *at += 3; // its parameters, whether it has varargs, and its stack size
    head.code = skip_items(at, TBX_INSTRUCTION_BYTES, &count);
    for (count = tbx_dump_read_size(at); count > 0; count--) {
        int type = *(*at)++ & CONSTANT_TYPE_MASK;
        if (type == LUA_TNUMBER) *at += NUMBER_BYTES;
        if (type == LUA_TSTRING) skip_string(at);
    }
    head.upvalues = skip_items(at, TBX_UPVALUE_BYTES, &head.upvalue_count);
    head.inner_count = tbx_dump_read_size(at);
    return head;
}

void tbx_dump_skip_lines(const uint8_t **at) {
    skip_items(at, 1, &(size_t){0});
    for (size_t numbers = 2 * tbx_dump_read_size(at); numbers > 0; numbers--) tbx_dump_read_size(at);
}

void tbx_dump_skip_names(const uint8_t **at) {
    for (size_t locals = tbx_dump_read_size(at); locals > 0; locals--) {
        skip_string(at);
        tbx_dump_read_size(at);
        tbx_dump_read_size(at);
    }
    for (size_t upvalues = tbx_dump_read_size(at); upvalues > 0; upvalues--) skip_string(at);
}
