# Only msgpack-c's headers are used: its packer and its parser template are inline.
pkg_search_module(msgpack REQUIRED msgpack-c msgpack)

tbx_module(base)
tbx_module(motion tbx_base)
tbx_module(wire tbx_motion)
target_include_directories(tbx_wire SYSTEM PRIVATE ${msgpack_INCLUDE_DIRS})
if(TICKBOX_SERVER)
  tbx_module(flags tbx_base)
endif()
