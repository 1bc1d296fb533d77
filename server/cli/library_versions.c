// Compares the loaded libraries with their headers, which cmake/library_versions.cmake has already checked.
#include "cli/library_versions.h"

#include <enet/enet.h>
#include <lua.h>

bool tbx_check_library_versions(tbx_error *error) {
    int lua = (int)lua_version(NULL);
    if (lua != LUA_VERSION_NUM)
        return TBX_FAIL(error, "built for " LUA_VERSION ", but loaded Lua %d.%d", lua / 100, lua % 100);

    // ENet 1.3.17 and 1.3.18 share a soname, but lay their structs out differently.
    ENetVersion enet = enet_linked_version();
    if (enet != ENET_VERSION)
        return TBX_FAIL(error, "built for ENet %d.%d.%d, but loaded ENet %u.%u.%u", ENET_VERSION_MAJOR,
                        ENET_VERSION_MINOR, ENET_VERSION_PATCH, ENET_VERSION_GET_MAJOR(enet),
                        ENET_VERSION_GET_MINOR(enet), ENET_VERSION_GET_PATCH(enet));
    return true;
}
