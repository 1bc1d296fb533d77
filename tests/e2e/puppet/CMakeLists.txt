add_executable(puppet puppet.c)
target_link_libraries(puppet PRIVATE tickbox::client tbx_flags PkgConfig::jansson)
set_target_properties(puppet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
