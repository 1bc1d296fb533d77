// Runs Lua source in a sandbox for the tests.
#ifndef TBX_TESTS_SANDBOX_SCRIPT_H
#define TBX_TESTS_SANDBOX_SCRIPT_H

#include "base/memory.h"
#include "sandbox/sandbox.h"
#include "support/test.h"

enum { SCRIPT_WORK = 1000000, SCRIPT_MEMORY = 1 << 20 };

// Zero means the default.
typedef struct {
    const char *source;
    size_t size;      // the length of `source`
    const char *file; // "game.lua"
    int64_t work;     // SCRIPT_WORK
    size_t memory;    // SCRIPT_MEMORY
    uint64_t seed;
    void (*prepare)(lua_State *lua); // called before the script
} script;

typedef struct {
    bool succeeded;
    int64_t work_used;
    char text[4096]; // what the script returned, or the error
    char printed[4096];
} outcome;

// In a sandbox of its own.
outcome script_run(script wanted);
outcome script_run_in(tbx_sandbox *sandbox, script wanted);

#define RUN(...) script_run((script){.source = __VA_ARGS__})

#define assert_returns(source, expected) check_returns(RUN(source), expected, __FILE__, __LINE__)
#define assert_fails(result, opening) check_fails(result, opening, __FILE__, __LINE__)

void check_returns(outcome result, const char *expected, const char *file, int line);
void check_fails(outcome result, const char *opening, const char *file, int line);

#endif
