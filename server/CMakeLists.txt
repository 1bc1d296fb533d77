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
