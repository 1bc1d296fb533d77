# The SDL2 example. It is part of Tickbox's build where SDL2 is installed, and also a project by itself.
cmake_minimum_required(VERSION 3.21)
project(tickbox-sdl2 LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(tickbox REQUIRED)
  find_package(SDL2 2.0.18 REQUIRED)
endif()

add_executable(tickbox-sdl2 sdl2.c)
target_link_libraries(tickbox-sdl2 PRIVATE tickbox::client $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
set_target_properties(tickbox-sdl2 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
