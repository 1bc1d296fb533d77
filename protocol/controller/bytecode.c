// Searches a function for assignments to its upvalues, in the format that Lua 5.4's lua_dump writes.
//
// The bytes come from Lua's own compiler, and never from a file or the network. The header is checked, so
// that a Lua with another format is refused.
#include "controller/runtime.h"

enum { HEADER_BYTES = 32, VERSION_AT = 4, FORMAT_AT = 5, VERSION = 0x54 };
enum { OP_SETUPVAL = 10, OP_SETTABUP = 15, INSTRUCTION_BYTES = 4 };
enum { CONSTANT_TYPE_MASK = 15, NUMBER_BYTES = 8 };
enum { ABSOLUTE_LINE = -128, MAX_UPVALUES = 255 };

typedef struct {
    const uint8_t *at;
    tbx_upvalue_write first;
} reader;

static size_t read_size(reader *dump) {
    size_t size = 0;
    do size = size << 7 | (*dump->at & 0x7f);
    while (!(*dump->at++ & 0x80));
    return size;
}

// Reads a count, and passes over that many items. Returns where they start.
static const uint8_t *skip_items(reader *dump, size_t item_bytes, size_t *count) {
    *count = read_size(dump);
    const uint8_t *items = dump->at;
    dump->at += *count * item_bytes;
    return items;
}

static void skip_string(reader *dump) {
    size_t size = read_size(dump);
    dump->at += size ? size - 1 : 0;
}

static void skip_constants(reader *dump) {
    for (size_t count = read_size(dump); count > 0; count--) {
        int type = *dump->at++ & CONSTANT_TYPE_MASK;
        if (type == LUA_TNUMBER) dump->at += NUMBER_BYTES;
        if (type == LUA_TSTRING) skip_string(dump);
    }
}

// Returns the index of the upvalue that the instruction assigns to, or -1.
static int assigned_upvalue(const uint8_t *bytes) {
    uint32_t instruction;
    memcpy(&instruction, bytes, sizeof instruction);
    uint32_t opcode = instruction & 0x7f, a = instruction >> 7 & 0xff, b = instruction >> 16 & 0xff;
    return opcode == OP_SETUPVAL ? (int)b : opcode == OP_SETTABUP ? (int)a : -1;
}

// Each instruction has its distance from the line before, or a mark that sends the reader to a second list.
static void search_code(reader *dump, const uint8_t *code, int line, const uint8_t *outermost) {
    size_t count;
    const uint8_t *distances = skip_items(dump, 1, &count);
    read_size(dump);
    for (size_t place = 0; place < count; place++) {
        if ((int8_t)distances[place] == ABSOLUTE_LINE) {
            read_size(dump);
            line = (int)read_size(dump);
        } else {
            line += (int8_t)distances[place];
        }
        int upvalue = assigned_upvalue(code + place * INSTRUCTION_BYTES);
        if (upvalue >= 0 && outermost[upvalue] && (!dump->first.line || line < dump->first.line))
            dump->first = (tbx_upvalue_write){line, outermost[upvalue]};
    }
}

static void skip_names(reader *dump) {
    for (size_t locals = read_size(dump); locals > 0; locals--) {
        skip_string(dump);
        read_size(dump);
        read_size(dump);
    }
    for (size_t upvalues = read_size(dump); upvalues > 0; upvalues--) skip_string(dump);
}

// `parents` says which of the outermost function's upvalues each of the enclosing function's is, from 1. It
// is NULL for the outermost. An upvalue that is a local of a call gets 0, since it ends with the controller's
// call.
static void search_function(reader *dump, const uint8_t *parents) {
    size_t count;
    skip_string(dump);
    int line = (int)read_size(dump);
    read_size(dump);
    dump->at += 3; // its parameters, whether it has varargs, and its stack size
    const uint8_t *code = skip_items(dump, INSTRUCTION_BYTES, &count);
    skip_constants(dump);

    uint8_t outermost[MAX_UPVALUES + 1] = {0};
    const uint8_t *upvalue = skip_items(dump, 3, &count);
    for (size_t place = 0; place < count; place++, upvalue += 3) {
        bool is_parents_local = upvalue[0];
        outermost[place] = !parents ? (uint8_t)(place + 1) : is_parents_local ? 0 : parents[upvalue[1]];
    }
    for (count = read_size(dump); count > 0; count--) search_function(dump, outermost);
    search_code(dump, code, line, outermost);
    skip_names(dump);
}

static int append(lua_State *lua, const void *data, size_t size, void *bytes) {
    (void)lua;
    tbx_bytes_append(bytes, data, size);
    return 0;
}

tbx_upvalue_write tbx_find_upvalue_write(lua_State *lua) {
    tbx_bytes *bytes = &tbx_controllers_of(lua)->bytecode;
    bytes->count = 0;
    lua_dump(lua, append, bytes, false);
    tbx_sandbox_charge(lua, (int64_t)bytes->count / 4);
    if (bytes->count < HEADER_BYTES || bytes->items[VERSION_AT] != VERSION || bytes->items[FORMAT_AT] != 0)
        tbx_raise(lua, "controllers need Lua 5.4's own bytecode format, and this Lua has another");
    reader dump = {bytes->items + HEADER_BYTES};
    search_function(&dump, NULL);
    return dump.first;
}
