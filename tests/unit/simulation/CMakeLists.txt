tbx_tests(${CMAKE_CURRENT_SOURCE_DIR} tbx_rules)
target_compile_definitions(simulation_solids_test PRIVATE RANDOM_SOLIDS="${CMAKE_CURRENT_SOURCE_DIR}/random_solids.lua")

# The determinism test builds this with each compiler and level of optimisation.
add_executable(play_script driver/play_script.c)
target_link_libraries(play_script PRIVATE tbx_scenario)
set_target_properties(play_script PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(scene_hash driver/scene_hash.c)
target_link_libraries(scene_hash PRIVATE tbx_motion)
set_target_properties(scene_hash PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
