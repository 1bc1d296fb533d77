find_package(Threads REQUIRED)

add_subdirectory(src)
add_subdirectory(web)

# What a game links: the core, its transport and the protocol in one library.
function(tbx_client_library name type)
  add_library(tickbox_${name} ${type})
  add_library(tickbox::${name} ALIAS tickbox_${name})
  foreach(module base text motion wire sdk_controller secure core native)
    target_sources(tickbox_${name} PRIVATE $<TARGET_OBJECTS:tbx_${module}>)
    add_dependencies(tickbox_${name} tbx_${module})
  endforeach()
  target_link_libraries(tickbox_${name} PRIVATE tickbox::enet tickbox::sodium Threads::Threads)
  if(UNIX)
    target_link_libraries(tickbox_${name} PRIVATE m)
  endif()
  target_include_directories(tickbox_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  set_target_properties(tickbox_${name} PROPERTIES OUTPUT_NAME tickbox EXPORT_NAME ${name} LINKER_LANGUAGE C)
  if(PROJECT_IS_TOP_LEVEL)
    foreach(output LIBRARY ARCHIVE RUNTIME)
      set_target_properties(tickbox_${name} PROPERTIES ${output}_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    endforeach()
  elseif(NOT TICKBOX_INSTALL)
    # Only the one that the parent links: its own ENet may be unfit for a shared library.
    set_target_properties(tickbox_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

tbx_client_library(client SHARED)
tbx_client_library(client_static STATIC)
set_target_properties(tickbox_client PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

if(WIN32)
  # The exports are a list, not dllexport, so that the same objects serve the static library.
  file(READ include/tickbox.h header)
  string(REGEX MATCHALL "\nTBX_API [^(]+" exports "${header}")
  list(TRANSFORM exports REPLACE ".*[ *]" "\n")
  list(JOIN exports "" names)
  file(CONFIGURE OUTPUT tickbox.def CONTENT "EXPORTS@names@\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/tickbox.h)
  target_sources(tickbox_client PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/tickbox.def)
  set_target_properties(tickbox_client PROPERTIES PREFIX "")
  set_target_properties(tickbox_client_static PROPERTIES OUTPUT_NAME tickbox_static) # tickbox.lib is the DLL's
elseif(NOT APPLE)
  # Static libraries stay hidden: LÖVE has its own ENet. A name lookup's thread may outlive the library's last user.
  target_link_options(tickbox_client PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
endif()

add_subdirectory(godot)

if(TICKBOX_INSTALL)
  include(../cmake/package.cmake)
endif()

if(TICKBOX_SERVER)
  pkg_check_modules(enet REQUIRED IMPORTED_TARGET GLOBAL libenet)
  add_subdirectory(load)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  find_package(SDL2 2.0.18 QUIET)
  if(TARGET SDL2::SDL2)
    add_subdirectory(examples)
  endif()
endif()
