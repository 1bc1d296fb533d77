pkg_check_modules(expat REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(uv REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_search_module(lua REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)

tbx_module(game/files tbx_base)
tbx_module(game/tiled tbx_files PkgConfig::expat PkgConfig::jansson PkgConfig::sodium PkgConfig::zlib
           PkgConfig::zstd m)
tbx_module(game/sandbox tbx_base PkgConfig::lua m)
tbx_module(game tbx_wire tbx_tiled tbx_sandbox)
tbx_module(world tbx_game)
tbx_module(match tbx_world)
tbx_module(rules tbx_match)
tbx_module(script tbx_rules)

file(GLOB commands CONFIGURE_DEPENDS cli/*.c)
add_executable(tickbox ${commands})
target_link_libraries(tickbox PRIVATE tbx_flags tbx_script PkgConfig::uv)
set_target_properties(tickbox PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The program finds its games by its own path, so an installed tree can be moved.
file(RELATIVE_PATH share_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/tickbox)
target_compile_definitions(tickbox PRIVATE TBX_VERSION="${PROJECT_VERSION}" TBX_SHARE_FROM_BIN="${share_from_bin}")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
foreach(shipped games tickbox.lua)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${shipped} ${PROJECT_BINARY_DIR}/share/${shipped} SYMBOLIC)
endforeach()

install(TARGETS tickbox)
install(DIRECTORY games DESTINATION ${CMAKE_INSTALL_DATADIR}/tickbox)
install(FILES tickbox.lua DESTINATION ${CMAKE_INSTALL_DATADIR}/tickbox)
