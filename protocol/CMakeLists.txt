# Only msgpack-c's headers are used: its packer and its parser template are inline.
if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
  pkg_search_module(msgpack QUIET msgpack-c msgpack)
endif()
find_path(TICKBOX_MSGPACK_INCLUDE_DIR msgpack/unpack_template.h HINTS ${msgpack_INCLUDE_DIRS}
          DOC "The folder with msgpack-c's msgpack.h")
if(NOT TICKBOX_MSGPACK_INCLUDE_DIR)
  message(FATAL_ERROR "Tickbox needs msgpack-c's headers: install them, or set TICKBOX_MSGPACK_INCLUDE_DIR.")
endif()

tbx_module(motion tbx_base)
tbx_module(wire tbx_motion)
target_include_directories(tbx_wire SYSTEM PRIVATE ${TICKBOX_MSGPACK_INCLUDE_DIR})
tbx_module(secure tbx_wire tickbox::sodium)
if(TICKBOX_SERVER)
  tbx_module(secure/token tbx_text tbx_wire PkgConfig::jansson tickbox::sodium m)
endif()
