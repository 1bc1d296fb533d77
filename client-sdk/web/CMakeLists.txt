# Builds the SDK's core as WebAssembly, and puts it with the package's JavaScript in share/sdk, which the server serves.
option(TICKBOX_WEB "Build the SDK for browsers, which needs clang, lld and wasi-libc" ${TICKBOX_SERVER})
if(NOT TICKBOX_WEB)
  return()
endif()

find_program(TICKBOX_WASM_CLANG clang DOC "A clang that can link for wasm32-wasi, such as wasi-sdk's")
if(NOT TICKBOX_WASM_CLANG)
  message(FATAL_ERROR "The SDK for browsers needs clang, lld and wasi-libc. -DTICKBOX_WEB=OFF leaves it out.")
endif()

set(root ${PROJECT_SOURCE_DIR})
set(served ${PROJECT_BINARY_DIR}/share/sdk)
file(GLOB bridge CONFIGURE_DEPENDS wasm/*.c)
file(GLOB lua_bridge CONFIGURE_DEPENDS wasm/lua/*.c)

# msgpack's folder comes last, since it may also hold the system's own C library.
set(version TBX_VERSION="${PROJECT_VERSION}")
set(flags --target=wasm32-wasi -std=gnu11 -O2 -ffp-contract=off -fvisibility=hidden -Wall -Wshorten-64-to-32
          $<$<BOOL:${TICKBOX_WERROR}>:-Werror> -D${version} -I${root}/common -I${root}/protocol
          -I${root}/client-sdk/src -I${root}/client-sdk/include -idirafter ${TICKBOX_MSGPACK_INCLUDE_DIR})

# tbx_wasm_objects(LIST SOURCES PATTERN ... [FLAGS FLAG ...]) compiles the sources, and appends their objects to LIST.
function(tbx_wasm_objects list)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;FLAGS")
  file(GLOB sources CONFIGURE_DEPENDS ${given_SOURCES})
  foreach(source ${sources})
    file(RELATIVE_PATH name ${root} ${source})
    string(MAKE_C_IDENTIFIER ${name} object)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${object}.o)
    add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d COMMENT "Building ${name} for the web"
                       COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${TICKBOX_WASM_CLANG} ${flags} ${given_FLAGS}
                               -MD -MF ${object}.d -c ${source} -o ${object}
                       COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND ${list} ${object})
  endforeach()
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()

# tbx_wasm_module(NAME OBJECTS OBJECT ... OPTIONS LINKER_OPTION ...) links a module, and appends it to `modules`.
# With the stack first, overflowing it traps instead of overwriting the data.
function(tbx_wasm_module name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "OBJECTS;OPTIONS")
  list(JOIN given_OPTIONS , options)
  add_custom_command(OUTPUT ${served}/${name} DEPENDS ${given_OBJECTS} COMMENT "Linking ${name}"
                     COMMAND ${TICKBOX_WASM_CLANG} --target=wasm32-wasi -mexec-model=reactor ${given_OBJECTS}
                             -Wl,--export-dynamic,--strip-all,--stack-first,${options} -o ${served}/${name}
                     VERBATIM)
  set(modules ${modules} ${served}/${name} PARENT_SCOPE)
endfunction()

# The two modules share the core's memory: Lua's stack, Lua's data, the core's stack, the core's data, and the heap.
# The core's linker takes the first three for its stack. Lua's linker fails if its two do not fit in `lua_bytes`.
math(EXPR lua_stack_bytes "1024 * 1024")
math(EXPR lua_bytes "${lua_stack_bytes} + 64 * 1024")
math(EXPR core_stack_end "${lua_bytes} + 256 * 1024")

tbx_wasm_objects(shared SOURCES ${root}/common/base/*.c ${root}/common/text/*.c ${root}/protocol/motion/*.c
                                ${root}/protocol/wire/*.c)
if(NOT lua_unit)
  list(TRANSFORM bridge REPLACE ".*/controllers\\.c$" ${root}/protocol/controller/no_lua/controllers.c)
endif()
tbx_wasm_objects(core SOURCES ${root}/client-sdk/src/core/*.c ${bridge})
tbx_wasm_module(tickbox.wasm OBJECTS ${shared} ${core}
                OPTIONS -z stack-size=${core_stack_end} --export=malloc --export=calloc --export=realloc --export=free)

if(lua_unit)
  list(TRANSFORM lua_folders PREPEND -isystem OUTPUT_VARIABLE lua_flags)
  tbx_wasm_objects(lua SOURCES ${root}/protocol/sandbox/*.c ${root}/protocol/binding/*.c
                               ${root}/protocol/controller/*.c ${lua_bridge} FLAGS ${lua_flags})
  tbx_wasm_objects(lua SOURCES ${lua_unit} FLAGS ${lua_flags} -Os -w -Dl_signalT=int
                   -I${CMAKE_CURRENT_SOURCE_DIR}/wasm/lua)
  set(exports controllers_new controllers_free controllers_renew_budget controllers_run lua_license)
  list(TRANSFORM exports PREPEND --export=tbx_)
  tbx_wasm_module(tickbox-lua.wasm OBJECTS ${shared} ${lua}
                  OPTIONS -z stack-size=${lua_stack_bytes} --import-memory --initial-memory=${lua_bytes} ${exports})
  configure_file(${lua_license} ${served}/LICENSE-lua COPYONLY)
  list(APPEND modules ${served}/LICENSE-lua)
endif()
add_custom_target(tickbox_web ALL DEPENDS ${modules})

file(MAKE_DIRECTORY ${served})
foreach(shipped index.js index.d.ts src)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${shipped} ${served}/${shipped} SYMBOLIC)
endforeach()
if(TICKBOX_SERVER)
  install(FILES index.js index.d.ts ${modules} DESTINATION ${CMAKE_INSTALL_DATADIR}/tickbox/sdk)
  install(DIRECTORY src DESTINATION ${CMAKE_INSTALL_DATADIR}/tickbox/sdk)
endif()

# This target is never linked. It lets the linter and the native build's stricter warnings check the bridge.
if(TICKBOX_TESTS)
  add_library(tbx_web_bridge OBJECT ${bridge} ${lua_bridge})
  target_compile_definitions(tbx_web_bridge PRIVATE ${version})
  target_link_libraries(tbx_web_bridge PRIVATE tbx_core)
endif()
