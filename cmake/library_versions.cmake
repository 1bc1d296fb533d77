# Refuses a version of Lua or ENet that the server was not written for. The sandbox's budgets depend on how Lua 5.4
# allocates and calls hooks, and the UDP handshake sets private fields of ENet's peers. The SDK needs neither check.

# Reads the version from the macros that `pattern` matches in a header of the pkg-config module `module`.
function(tbx_require_version library module header pattern)
  find_file(path ${header} HINTS ${${module}_INCLUDE_DIRS} NO_CACHE REQUIRED)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(STRINGS ${path} parts REGEX "^#define[ \t]+${pattern}[ \t]+\"?[0-9]")
  list(TRANSFORM parts REPLACE "^[^0-9]*([0-9]+).*" "\\1")
  list(JOIN parts . version)
  if(NOT version IN_LIST ARGN)
    list(JOIN ARGN " or " supported)
    message(FATAL_ERROR "The server needs ${library} ${supported}, but ${path} is ${library} ${version}. "
                        "To build only the SDK, pass -DTICKBOX_SERVER=OFF.")
  endif()
endfunction()

tbx_require_version(Lua lua lua.h "LUA_VERSION_(MAJOR|MINOR)(_N)?" 5.4)
tbx_require_version(ENet enet enet/enet.h "ENET_VERSION_(MAJOR|MINOR|PATCH)" 1.3.17 1.3.18)
