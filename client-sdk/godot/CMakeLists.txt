# The GDExtension. Godot writes its header: godot --headless --dump-gdextension-interface
set(TICKBOX_GODOT_INCLUDE_DIR ${PROJECT_SOURCE_DIR}/build/godot CACHE PATH "The folder with gdextension_interface.h")
if(NOT EXISTS ${TICKBOX_GODOT_INCLUDE_DIR}/gdextension_interface.h)
  return()
endif()

add_library(tickbox_godot MODULE src/connection.c src/data.c src/extension.c src/tables.c src/variant.c)
target_include_directories(tickbox_godot SYSTEM PRIVATE ${TICKBOX_GODOT_INCLUDE_DIR})
target_link_libraries(tickbox_godot PRIVATE tickbox::client_static)
set_target_properties(tickbox_godot PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
if(NOT WIN32 AND NOT APPLE)
  target_link_options(tickbox_godot PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete) # as for the shared library
endif()
