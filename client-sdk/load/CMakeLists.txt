pkg_check_modules(load_libraries REQUIRED IMPORTED_TARGET libcurl libwebsockets)

# The report's style sheet, as the bytes of a C array.
file(READ report.css style HEX)
string(REGEX REPLACE "(..)" "0x\\1," style "${style}")
file(CONFIGURE OUTPUT report_style.inc CONTENT "@style@\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.css)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(main|sockets)\\.c$")
add_library(tbx_load STATIC ${sources})
target_include_directories(tbx_load PUBLIC .. PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tbx_load PUBLIC tbx_flags tbx_native tbx_scenario_file tbx_text tbx_token
                               PRIVATE PkgConfig::load_libraries m)

add_executable(tickbox-load main.c sockets.c)
target_link_libraries(tickbox-load PRIVATE tbx_load)
set_target_properties(tickbox-load PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS tickbox-load)
