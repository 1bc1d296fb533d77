# The SDK with ENet and libsodium inside it, for a game to ship. `./run sdk` builds this.
cmake_minimum_required(VERSION 3.21)
project(tickbox-standalone LANGUAGES C)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
set(CMAKE_PLATFORM_NO_VERSIONED_SONAME ON) # one file, under one name
add_link_options(-s)
if(WIN32)
  add_compile_definitions(SODIUM_STATIC)
  add_link_options(-static)
endif()

# ENet's own CMakeLists.txt would also need a C++ compiler.
file(GLOB enet_sources ${ENET_SOURCE}/*.c)
add_library(enet STATIC ${enet_sources})
target_include_directories(enet SYSTEM PUBLIC ${ENET_SOURCE}/include)
foreach(feature FCNTL POLL GETADDRINFO GETNAMEINFO INET_PTON INET_NTOP MSGHDR_FLAGS SOCKLEN_T)
  target_compile_definitions(enet PRIVATE HAS_${feature})
endforeach()

add_subdirectory(../.. tickbox)
set_target_properties(tickbox_client PROPERTIES EXCLUDE_FROM_ALL OFF)
