# Defines tickbox::enet and tickbox::sodium, each if it can be found. This file is installed too, since the static
# library's users need both.

# The arguments after `header` name the targets of a project that builds the library itself, or has it from vcpkg or
# Conan.
function(tickbox_find_library name header)
  foreach(candidate ${ARGN})
    if(TARGET ${candidate})
      add_library(tickbox::${name} INTERFACE IMPORTED)
      target_link_libraries(tickbox::${name} INTERFACE ${candidate})
      # ENet's own CMakeLists.txt does not pass on its headers.
      if(EXISTS "${${name}_SOURCE_DIR}/include/${header}")
        target_include_directories(tickbox::${name} INTERFACE ${${name}_SOURCE_DIR}/include)
      endif()
      return()
    endif()
  endforeach()

  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(tickbox_${name} QUIET lib${name})
  endif()
  string(TOUPPER TICKBOX_${name} setting)
  find_path(${setting}_INCLUDE_DIR ${header} HINTS ${tickbox_${name}_INCLUDE_DIRS} DOC "The folder with ${header}")
  find_library(${setting}_LIBRARY NAMES ${name} lib${name} HINTS ${tickbox_${name}_LIBRARY_DIRS} DOC "lib${name}")
  if(${setting}_INCLUDE_DIR AND ${setting}_LIBRARY)
    add_library(tickbox::${name} INTERFACE IMPORTED)
    target_include_directories(tickbox::${name} INTERFACE ${${setting}_INCLUDE_DIR})
    target_link_libraries(tickbox::${name} INTERFACE ${${setting}_LIBRARY})
  endif()
endfunction()

if(NOT TARGET tickbox::enet)
  tickbox_find_library(enet enet/enet.h enet enet::enet unofficial::enet::enet)
  if(WIN32 AND TARGET tickbox::enet)
    target_link_libraries(tickbox::enet INTERFACE ws2_32 winmm)
  endif()
endif()
if(NOT TARGET tickbox::sodium)
  tickbox_find_library(sodium sodium.h sodium libsodium::libsodium unofficial-sodium::sodium)
endif()
