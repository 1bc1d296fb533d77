pkg_check_modules(enet REQUIRED IMPORTED_TARGET GLOBAL libenet)
find_package(Threads REQUIRED)

add_subdirectory(src)

# What a game links: the core, its transport and the protocol in one library, which exports only the header.
add_library(tickbox_client SHARED $<TARGET_OBJECTS:tbx_core> $<TARGET_OBJECTS:tbx_native>)
add_library(tickbox::client ALIAS tickbox_client)
target_link_libraries(tickbox_client PRIVATE tbx_wire PkgConfig::enet Threads::Threads)
target_include_directories(tickbox_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(tickbox_client PROPERTIES OUTPUT_NAME tickbox VERSION ${PROJECT_VERSION} SOVERSION 0
                                                LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS tickbox_client)
install(FILES include/tickbox.h TYPE INCLUDE)

if(TICKBOX_SERVER)
  pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)
  file(GLOB sources CONFIGURE_DEPENDS load/*.c)
  add_executable(tickbox-load ${sources})
  target_include_directories(tickbox-load PRIVATE .)
  target_link_libraries(tickbox-load PRIVATE tbx_flags tbx_native PkgConfig::jansson)
  set_target_properties(tickbox-load PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  install(TARGETS tickbox-load)
endif()
