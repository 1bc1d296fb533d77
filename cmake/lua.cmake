# Prepares the SDK's own copy of Lua, from source that is not in this tree. If there is source, this sets:
#   lua_unit      one C file with all of Lua that controllers use
#   lua_folders   where its headers are
#   lua_names     a header that renames Lua's public symbols, so that a game can have a Lua or LuaJIT of its own
#   lua_license   Lua's licence notice

set(TICKBOX_LUA_SOURCE "" CACHE PATH "Lua 5.4's unpacked source; by default $TICKBOX_LUA_SOURCE, or else build/lua")
set(lua_source "${TICKBOX_LUA_SOURCE}")
if(NOT lua_source)
  set(lua_source "$ENV{TICKBOX_LUA_SOURCE}")
endif()
set(lua_is_named "${lua_source}")
if(NOT lua_source)
  set(lua_source build/lua)
endif()
get_filename_component(lua_source "${lua_source}" ABSOLUTE BASE_DIR ${PROJECT_SOURCE_DIR})
if(IS_DIRECTORY ${lua_source}/src)
  string(APPEND lua_source /src)
endif()

set(lua_header "")
if(EXISTS ${lua_source}/lvm.c AND EXISTS ${lua_source}/lua.h)
  file(READ ${lua_source}/lua.h lua_header)
endif()
if(NOT lua_header MATCHES "#define LUA_VERSION_NUM[ \t]+504")
  if(lua_is_named)
    message(FATAL_ERROR "TICKBOX_LUA_SOURCE is ${lua_is_named}, which does not hold the source of Lua 5.4.")
  endif()
  message(WARNING "The SDK is built without Lua, so its clients will not predict controllers. "
                  "Run `./run lua`, or set TICKBOX_LUA_SOURCE to the source of Lua 5.4.")
  return()
endif()

set(lua_generated ${PROJECT_BINARY_DIR}/sdk-lua)
set(lua_unit ${lua_generated}/lua_unit.c)
set(lua_folders ${lua_source} ${lua_generated})
set(lua_names ${lua_generated}/lua_names.h)
set(lua_license ${lua_generated}/LICENSE-lua)

string(REGEX MATCH "\n\\* Copyright .*DEALINGS IN THE SOFTWARE\\.\n" lua_notice "${lua_header}")
string(REGEX REPLACE "\n\\* ?" "\n" lua_notice "The Tickbox SDK contains Lua.\n${lua_notice}")
file(CONFIGURE OUTPUT ${lua_license} CONTENT "@lua_notice@" @ONLY)
string(REPLACE "\"" "\\\"" lua_notice "${lua_notice}")
string(REPLACE "\n" "\\n" lua_notice "${lua_notice}")
configure_file(${CMAKE_CURRENT_LIST_DIR}/lua_unit.c.in ${lua_unit} @ONLY)

# Lua declares each public function with its name in brackets.
set(lua_symbols lua_ident)
foreach(header lua.h lauxlib.h lualib.h)
  file(READ ${lua_source}/${header} lua_header)
  string(REGEX MATCHALL "_API[^;#(]*\\(?lua(L|open)?_[A-Za-z0-9_]+\\)? *\\(" declarations "${lua_header}")
  list(TRANSFORM declarations REPLACE ".*(lua(L|open)?_[A-Za-z0-9_]+)\\)? *\\($" "\\1")
  list(APPEND lua_symbols ${declarations})
endforeach()
list(TRANSFORM lua_symbols REPLACE ".+" "#define \\0 tbx_own_\\0\n")
list(JOIN lua_symbols "" lua_symbols)
file(CONFIGURE OUTPUT ${lua_names} CONTENT "@lua_symbols@" @ONLY)

# Debian's luaconf.h includes this for the path of C modules, which controllers do not have.
file(CONFIGURE OUTPUT ${lua_generated}/lua5.4-deb-multiarch.h CONTENT "\n")
