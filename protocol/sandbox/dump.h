// Reads the format that Lua 5.4's lua_dump writes. The bytes come from Lua's own compiler, and never from a
// file or the network.
#ifndef TBX_SANDBOX_DUMP_H
#define TBX_SANDBOX_DUMP_H

#include "base/memory.h"

#include <lua.h>
#include <stdbool.h>

enum { TBX_DUMP_HEADER_BYTES = 32, TBX_INSTRUCTION_BYTES = 4, TBX_UPVALUE_BYTES = 3 };

// Dumps the Lua function on top of the stack, in place of what `bytes` held. Returns false if this Lua has
// another format.
bool tbx_dump_function(lua_State *lua, bool strip, tbx_bytes *bytes);

// These move `*at` on. A function is its head, the functions inside it, its lines and its names.
typedef struct {
    int line, last_line;
    const uint8_t *code, *upvalues;
    size_t upvalue_count, inner_count;
} tbx_dumped_head;

tbx_dumped_head tbx_dump_read_head(const uint8_t **at);
size_t tbx_dump_read_size(const uint8_t **at);
void tbx_dump_skip_lines(const uint8_t **at);
void tbx_dump_skip_names(const uint8_t **at);

#endif
