// Writes the text of a failed run.
#ifndef TBX_GAME_SANDBOX_ERROR_REPORT_H
#define TBX_GAME_SANDBOX_ERROR_REPORT_H

#include "state.h"

// Sets the run's report to the message, with the file and line in `thread` before it and a traceback after
// it. Allocates nothing and raises nothing.
TBX_PRINTF(3) void tbx_report(tbx_sandbox *sandbox, lua_State *thread, const char *format, ...);

// The message handler of a run.
int tbx_report_error(lua_State *lua);

#endif
