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
file(GLOB core CONFIGURE_DEPENDS ${root}/common/base/*.c ${root}/protocol/motion/*.c ${root}/protocol/wire/*.c
     ${root}/protocol/controller/no_lua/*.c ${root}/client-sdk/src/core/*.c)

# msgpack's folder comes last, since it may also hold the system's own C library.
set(flags --target=wasm32-wasi -std=gnu11 -O2 -ffp-contract=off -fvisibility=hidden -Wall -Wshorten-64-to-32
          $<$<BOOL:${TICKBOX_WERROR}>:-Werror> -I${root}/common -I${root}/protocol -I${root}/client-sdk/src
          -I${root}/client-sdk/include -idirafter ${TICKBOX_MSGPACK_INCLUDE_DIR})
foreach(source ${core} ${bridge})
  file(RELATIVE_PATH name ${root} ${source})
  string(MAKE_C_IDENTIFIER ${name} object)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${object}.o)
  add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d COMMENT "Building ${name} for the web"
                     COMMAND ${TICKBOX_WASM_CLANG} ${flags} -MD -MF ${object}.d -c ${source} -o ${object}
                     COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND objects ${object})
endforeach()

# With the stack first, overflowing it traps instead of overwriting the data.
add_custom_command(OUTPUT ${served}/tickbox.wasm DEPENDS ${objects} COMMENT "Linking tickbox.wasm"
                   COMMAND ${TICKBOX_WASM_CLANG} --target=wasm32-wasi -mexec-model=reactor ${objects}
                           -Wl,--export-dynamic,--strip-all,--stack-first,-z,stack-size=262144
                           -o ${served}/tickbox.wasm
                   VERBATIM)
add_custom_target(tickbox_web ALL DEPENDS ${served}/tickbox.wasm)

file(MAKE_DIRECTORY ${served})
foreach(shipped index.js index.d.ts src)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${shipped} ${served}/${shipped} SYMBOLIC)
endforeach()
if(TICKBOX_SERVER)
  install(FILES index.js index.d.ts ${served}/tickbox.wasm DESTINATION ${CMAKE_INSTALL_DATADIR}/tickbox/sdk)
  install(DIRECTORY src DESTINATION ${CMAKE_INSTALL_DATADIR}/tickbox/sdk)
endif()

# This target is never linked. It lets the linter and the native build's stricter warnings check the bridge.
if(TICKBOX_TESTS)
  add_library(tbx_web_bridge OBJECT ${bridge})
  target_link_libraries(tbx_web_bridge PRIVATE tbx_core)
endif()
