// Checks the shared libraries whose behaviour or layout the server depends on.
#ifndef TBX_CLI_LIBRARY_VERSIONS_H
#define TBX_CLI_LIBRARY_VERSIONS_H

#include "base/error.h"

// Fails unless the Lua and ENet that were loaded are the versions whose headers the program was built with.
bool tbx_check_library_versions(tbx_error *error);

#endif
