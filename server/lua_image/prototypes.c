// Names a Lua function by its file, its lines and a hash of its code, and makes closures from such a name.
//
// Lua's API cannot make a closure of a function that lies inside a file. So the file is compiled and dumped,
// and the function's part of the dump is wrapped in a chunk that only makes a closure of it and returns that.
#include "lua_image/parts.h"
#include "sandbox/dump.h"

#include <lauxlib.h>
#include <string.h>
#include <zlib.h>

enum { OP_LOADNIL = 8, OP_RETURN = 70, OP_CLOSURE = 79, K_SHIFT = 15, B_SHIFT = 16, REGISTERS = 255 };

static const tbx_source_file *file_at(const tbx_image *image, size_t index) {
    return index ? &image->options->modules->items[index - 1] : &image->options->main;
}

static void dump(lua_State *lua, bool strip, tbx_bytes *bytes) {
    if (!tbx_dump_function(lua, strip, bytes)) luaL_error(lua, "this Lua's bytecode is not that of Lua 5.4");
}

// Of a stripped function. It leaves out where its upvalues come from, which wrapping changes.
static int64_t hash_of(const uint8_t *start, const tbx_dumped_head *head, const uint8_t *end) {
    const uint8_t *rest = head->upvalues + head->upvalue_count * TBX_UPVALUE_BYTES;
    return (int64_t)crc32_z(crc32_z(0, start, (size_t)(head->upvalues - start)), rest, (size_t)(end - rest));
}

static void write_prototype(lua_State *lua, tbx_image *image, size_t *file, tbx_prototype *prototype) {
    lua_Debug function;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &function);
    size_t count = 1 + image->options->modules->count, tried = 0;
    while (tried < count &&
           strcmp(file_at(image, (image->last_file + tried) % count)->name, function.source + 1) != 0)
        tried++;
    tbx_image_check(lua, image, tried < count);
    *file = image->last_file = (image->last_file + tried) % count;
    dump(lua, true, &image->scratch);
    const uint8_t *start = image->scratch.items + TBX_DUMP_HEADER_BYTES, *at = start;
    tbx_dumped_head head = tbx_dump_read_head(&at);
    *prototype = (tbx_prototype){head.line, head.last_line,
                                 hash_of(start, &head, image->scratch.items + image->scratch.count),
                                 head.upvalue_count};
}

// Walks a whole dump and a stripped one together. Functions come in the order of their first lines.
static void list_prototypes(tbx_compiled_file *file, const uint8_t **whole, const uint8_t **stripped) {
    const uint8_t *start = *whole, *stripped_start = *stripped;
    tbx_dumped_head head = tbx_dump_read_head(whole), stripped_head = tbx_dump_read_head(stripped);
    size_t place = file->prototypes.count;
    TBX_PUSH(&file->prototypes,
             (tbx_prototype){head.line, head.last_line, 0, head.upvalue_count, start, head.upvalues});
    for (size_t inner = 0; inner < head.inner_count; inner++) list_prototypes(file, whole, stripped);
    for (int side = 0; side < 2; side++) {
        tbx_dump_skip_lines(side ? whole : stripped);
        tbx_dump_skip_names(side ? whole : stripped);
    }
    file->prototypes.items[place].end = *whole;
    file->prototypes.items[place].hash = hash_of(stripped_start, &stripped_head, *stripped);
}

static int by_line(const void *a, const void *b) {
    return TBX_ORDER(((const tbx_prototype *)a)->line, ((const tbx_prototype *)b)->line);
}

static const tbx_compiled_file *compile(lua_State *lua, tbx_image *image, size_t index) {
    TBX_RESIZE(&image->files, 1 + image->options->modules->count);
    tbx_compiled_file *file = &image->files.items[index];
    if (file->dump.count) return file;
    const tbx_source_file *source = file_at(image, index);
    tbx_sandbox_load(lua, source->name, (const char *)source->source.items, source->source.count);
    dump(lua, false, &file->dump);
    dump(lua, true, &image->scratch);
    lua_pop(lua, 1);
    list_prototypes(file, &(const uint8_t *){file->dump.items + TBX_DUMP_HEADER_BYTES},
                    &(const uint8_t *){image->scratch.items + TBX_DUMP_HEADER_BYTES});
    TBX_SORT(&file->prototypes, by_line);
    return file;
}

// The hash matters only between functions on the same lines, since another release of Lua may compile
// otherwise.
static const tbx_prototype *find(const tbx_compiled_file *file, const tbx_prototype *wanted) {
    const tbx_prototype *first = file->prototypes.items, *end = first + file->prototypes.count, *found = NULL;
    const tbx_prototype *each = bsearch(wanted, first, file->prototypes.count, sizeof *wanted, by_line);
    size_t candidates = 0;
    while (each && each > first && each[-1].line == wanted->line) each--;
    for (; each && each < end && each->line == wanted->line; each++) {
        if (each->last_line != wanted->last_line || each->upvalue_count != wanted->upvalue_count) continue;
        if (each->hash == wanted->hash) return each;
        found = each;
        candidates++;
    }
    return candidates == 1 ? found : NULL;
}

// A size below 128 is one byte, with its top bit set.
#define SIZE(count) (0x80 | (count))

static void push_factory(lua_State *lua, tbx_image *image, const tbx_compiled_file *file,
                         const tbx_prototype *prototype) {
    const uint8_t *name = file->dump.items + TBX_DUMP_HEADER_BYTES, *name_end = name;
    size_t name_size = tbx_dump_read_size(&name_end) - 1;
    const uint32_t code[] = {OP_LOADNIL | (REGISTERS - 1) << B_SHIFT, OP_CLOSURE,
                             OP_RETURN | 1 << K_SHIFT | 2 << B_SHIFT};
    const uint8_t before_code[] = {SIZE(0), SIZE(0), 0, 0, REGISTERS, SIZE(TBX_COUNT(code))};
    const uint8_t after_code[] = {SIZE(0), SIZE(0), SIZE(1)}; // no constants, no upvalues, and one function
    const uint8_t no_debugging[] = {SIZE(0), SIZE(0), SIZE(0), SIZE(0)};
    tbx_bytes *chunk = &image->scratch;
    tbx_bytes_assign(chunk, file->dump.items, TBX_DUMP_HEADER_BYTES - 1);
    TBX_PUSH(chunk, 0); // the header's last byte counts upvalues
    tbx_bytes_append(chunk, name, (size_t)(name_end - name) + name_size);
    tbx_bytes_append(chunk, before_code, sizeof before_code);
    tbx_bytes_append(chunk, code, sizeof code);
    tbx_bytes_append(chunk, after_code, sizeof after_code);
    size_t upvalues = chunk->count + (size_t)(prototype->upvalues - prototype->start);
    tbx_bytes_append(chunk, prototype->start, (size_t)(prototype->end - prototype->start));
    tbx_bytes_append(chunk, no_debugging, sizeof no_debugging);
    // Each upvalue comes from a register of its own.
    for (size_t index = 0; index < prototype->upvalue_count; index++)
        memcpy(chunk->items + upvalues + index * TBX_UPVALUE_BYTES, (uint8_t[]){true, (uint8_t)index}, 2);
    if (luaL_loadbufferx(lua, (const char *)chunk->items, chunk->count, "=?", "b") != LUA_OK) lua_error(lua);
}

void tbx_archive_prototype(lua_State *lua, tbx_image *image) {
    tbx_archive *archive = image->archive;
    tbx_prototype named = {0};
    size_t index = 0;
    if (!tbx_is_reading(archive)) write_prototype(lua, image, &index, &named);
    TBX_ARCHIVE(archive, index, 0, (int64_t)image->options->modules->count);
    TBX_ARCHIVE(archive, named.line, 1, INT32_MAX);
    TBX_ARCHIVE(archive, named.last_line, 1, INT32_MAX);
    TBX_ARCHIVE(archive, named.upvalue_count, 0, REGISTERS);
    TBX_ARCHIVE(archive, named.hash, 0, UINT32_MAX);
    if (!tbx_is_reading(archive)) return;
    const tbx_compiled_file *file = compile(lua, image, index);
    const tbx_prototype *prototype = find(file, &named);
    tbx_image_check(lua, image, prototype != NULL);
    if (lua_rawgetp(lua, TBX_FACTORIES, prototype) == LUA_TNIL) {
        lua_pop(lua, 1);
        push_factory(lua, image, file, prototype);
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, TBX_FACTORIES, prototype);
    }
    lua_call(lua, 0, 1);
}
