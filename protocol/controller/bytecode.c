// Searches a function's bytecode for assignments to its upvalues.
#include "controller/runtime.h"
#include "sandbox/dump.h"

enum { OP_SETUPVAL = 10, OP_SETTABUP = 15 };
enum { ABSOLUTE_LINE = -128, MAX_UPVALUES = 255 };

typedef struct {
    const uint8_t *at;
    tbx_upvalue_write first;
} reader;

// Returns the index of the upvalue that the instruction assigns to, or -1.
static int assigned_upvalue(const uint8_t *bytes) {
    uint32_t instruction;
    memcpy(&instruction, bytes, sizeof instruction);
    uint32_t opcode = instruction & 0x7f, a = instruction >> 7 & 0xff, b = instruction >> 16 & 0xff;
    return opcode == OP_SETUPVAL ? (int)b : opcode == OP_SETTABUP ? (int)a : -1;
}

// Each instruction has its distance from the line before, or a mark that sends the reader to a second list.
static void search_code(reader *dump, const uint8_t *code, int line, const uint8_t *outermost) {
    size_t count = tbx_dump_read_size(&dump->at);
    const uint8_t *distances = dump->at;
    dump->at += count;
    tbx_dump_read_size(&dump->at);
    for (size_t place = 0; place < count; place++) {
        if ((int8_t)distances[place] == ABSOLUTE_LINE) {
            tbx_dump_read_size(&dump->at);
            line = (int)tbx_dump_read_size(&dump->at);
        } else {
            line += (int8_t)distances[place];
        }
        int upvalue = assigned_upvalue(code + place * TBX_INSTRUCTION_BYTES);
        if (upvalue >= 0 && outermost[upvalue] && (!dump->first.line || line < dump->first.line))
            dump->first = (tbx_upvalue_write){line, outermost[upvalue]};
    }
}

// `parents` says which of the outermost function's upvalues each of the enclosing function's is, from 1. It
// is NULL for the outermost. An upvalue that is a local of a call gets 0, since it ends with the controller's
// call.
static void search_function(reader *dump, const uint8_t *parents) {
    tbx_dumped_head head = tbx_dump_read_head(&dump->at);
    uint8_t outermost[MAX_UPVALUES + 1] = {0};
    for (size_t place = 0; place < head.upvalue_count; place++) {
        const uint8_t *upvalue = head.upvalues + place * TBX_UPVALUE_BYTES;
        bool is_parents_local = upvalue[0];
        outermost[place] = !parents ? (uint8_t)(place + 1) : is_parents_local ? 0 : parents[upvalue[1]];
    }
    for (size_t inner = 0; inner < head.inner_count; inner++) search_function(dump, outermost);
    search_code(dump, head.code, head.line, outermost);
    tbx_dump_skip_names(&dump->at);
}

tbx_upvalue_write tbx_find_upvalue_write(lua_State *lua) {
    tbx_bytes *bytes = &tbx_controllers_of(lua)->bytecode;
    if (!tbx_dump_function(lua, false, bytes))
        tbx_raise(lua, "controllers need Lua 5.4's own bytecode format, and this Lua has another");
    tbx_sandbox_charge(lua, (int64_t)bytes->count / 4);
    reader dump = {bytes->items + TBX_DUMP_HEADER_BYTES};
    search_function(&dump, NULL);
    return dump.first;
}
