// Compiles source text within the budgets.
#include "budget.h"
#include "error_report.h"

#include <string.h>

enum { PIECE_BYTES = 256, SOURCE_BYTES_PER_INSTRUCTION = 2 };

typedef struct {
    const char *at, *end;
    int line;
} source_reader;

bool tbx_sandbox_has_loaded(const tbx_sandbox *sandbox, const char *file) {
    TBX_EACH (char *, known, &sandbox->files)
        if (strcmp(*known, file) == 0) return true;
    return false;
}

// Skips a byte order mark and a first line of "#...", but not its newline, so that lines keep their numbers.
static void skip_preamble(source_reader *reader) {
    if (reader->end - reader->at >= 3 && memcmp(reader->at, "\xef\xbb\xbf", 3) == 0) reader->at += 3;
    if (reader->at == reader->end || *reader->at != '#') return;
    while (reader->at < reader->end && *reader->at != '\n') reader->at++;
}

// Gives the compiler a line or less at a time: it is quadratic on some input, and must be stoppable.
static const char *read_piece(lua_State *lua, void *context, size_t *size) {
    source_reader *reader = context;
    const char *piece = reader->at;
    int counted = 0;
    tbx_sandbox_of(lua)->compiling_line = reader->line;
    while (reader->at < reader->end && reader->at - piece < PIECE_BYTES) {
        char byte = *reader->at++;
        counted += byte != '\r'; // so that CRLF costs the same
        if (byte == '\n') {
            reader->line++;
            break;
        }
    }
    tbx_sandbox_charge(lua, counted / SOURCE_BYTES_PER_INSTRUCTION);
    *size = (size_t)(reader->at - piece);
    return piece;
}

void tbx_sandbox_load(lua_State *lua, const char *file, const char *source, size_t size) {
    tbx_sandbox *sandbox = tbx_sandbox_of(lua);
    if (!tbx_sandbox_has_loaded(sandbox, file)) TBX_PUSH(&sandbox->files, tbx_clone_text(file));
    if (size == 0) source = "";
    source_reader reader = {source, source + size, 1};
    skip_preamble(&reader);

    const char *chunk_name = lua_pushfstring(lua, "@%s", file);
    sandbox->compiling_file = file;
    sandbox->compiling_line = 1;
    int status = lua_load(lua, read_piece, &reader, chunk_name, "t");
    tbx_heap_check_refusal(sandbox);
    sandbox->compiling_file = NULL;
    lua_remove(lua, -2);
    if (status == LUA_OK) return;

    const char *message = lua_tostring(lua, -1);
    if (!tbx_report_has_location(sandbox, message))
        lua_pushfstring(lua, "%s:%d: %s", file, sandbox->compiling_line, message);
    lua_error(lua);
}
