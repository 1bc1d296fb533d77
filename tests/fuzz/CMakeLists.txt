# One libFuzzer program of each NAME_fuzz.c. Without TICKBOX_FUZZ they are only compiled, and only on request,
# so that the linter knows their flags.

add_custom_target(fuzzers)

# tbx_fuzzer(NAME LIBRARY ...)
function(tbx_fuzzer name)
  if(TICKBOX_FUZZ)
    add_executable(${name}_fuzz ${name}_fuzz.c)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name}_fuzz)
  else()
    add_library(${name}_fuzz OBJECT EXCLUDE_FROM_ALL ${name}_fuzz.c)
  endif()
  target_link_libraries(${name}_fuzz PRIVATE tbx_fuzz ${ARGN})
endfunction()

# A program gets the mutator in steps.c only if it uses steps.
add_library(tbx_fuzz STATIC EXCLUDE_FROM_ALL fuzz.c steps.c client_checks.c rig.c sessions.c)
target_link_libraries(tbx_fuzz PUBLIC tbx_session tbx_core tbx_secure)
target_compile_definitions(tbx_fuzz PUBLIC TBX_FUZZ_GAME="${CMAKE_CURRENT_SOURCE_DIR}/game"
                                           TBX_FUZZ_CONTROLLED_GAME="${CMAKE_CURRENT_SOURCE_DIR}/controlled_game"
                                           TBX_BUNDLED_GAMES="${PROJECT_SOURCE_DIR}/server/games")

tbx_fuzzer(server)
tbx_fuzzer(client)
tbx_fuzzer(secure tbx_native)
tbx_fuzzer(token tbx_token)
tbx_fuzzer(map tbx_scenario tbx_support -Wl,--wrap=tbx_path_beside)
tbx_fuzzer(script tbx_scenario)
tbx_fuzzer(controller tbx_scenario)
tbx_fuzzer(replay tbx_replay)
tbx_fuzzer(checkpoint)

if(TICKBOX_FUZZ)
  # Lua seeds its hashes from the clock and from addresses, so the sandbox's branches differ from run to run.
  # It keeps its sanitizers, but does not steer the fuzzer.
  target_compile_options(tbx_sandbox PRIVATE -fno-sanitize=fuzzer-no-link)
endif()
