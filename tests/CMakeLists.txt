pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

tbx_module(support tbx_base PkgConfig::cmocka)

# tbx_tests(FOLDER LIBRARY ...) makes one test program of each *_test.c in FOLDER. The folder's other
# sources are helpers that its tests share.
function(tbx_tests folder)
  file(GLOB tests CONFIGURE_DEPENDS ${folder}/*_test.c)
  file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
  set(libraries tbx_support ${ARGN})
  if(helpers)
    get_filename_component(subject ${folder} NAME)
    add_library(${subject}_test_helpers OBJECT ${helpers})
    target_link_libraries(${subject}_test_helpers PRIVATE ${libraries})
    list(APPEND libraries ${subject}_test_helpers)
  endif()
  foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${libraries})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  endforeach()
endfunction()

tbx_tests(unit/tiled tbx_tiled)
tbx_tests(unit/sandbox tbx_sandbox)
tbx_tests(unit/rules tbx_rules)
tbx_tests(unit/wire tbx_wire)
tbx_tests(unit/secure tbx_secure)
tbx_tests(unit/token tbx_token)
tbx_tests(unit/common tbx_threads)
tbx_tests(unit/disk tbx_disk)
tbx_tests(unit/hub tbx_hub)
tbx_tests(unit/host tbx_worker)
tbx_tests(unit/load tbx_load)
add_subdirectory(unit/simulation)

add_library(tbx_network_tests INTERFACE)
target_link_libraries(tbx_network_tests INTERFACE tbx_native tbx_session m)
target_compile_definitions(tbx_network_tests INTERFACE TBX_BUNDLED_GAMES="${PROJECT_SOURCE_DIR}/server/games"
                                                       TBX_DOCS="${PROJECT_SOURCE_DIR}/docs")
tbx_tests(network tbx_network_tests)
add_subdirectory(e2e/puppet)
add_subdirectory(fuzz)

add_executable(web_replay web/replay.c)
target_link_libraries(web_replay PRIVATE tbx_core)

# The end-to-end tests compile this against each header. The target only shows it to the linter.
add_library(release_player OBJECT EXCLUDE_FROM_ALL release/player.c)
target_link_libraries(release_player PRIVATE tickbox::client)
