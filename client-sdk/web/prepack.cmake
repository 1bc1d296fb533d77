# Puts the built modules and the licences in this folder, for `npm pack`. TICKBOX_BUILD names a build folder to reuse.
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR}/../.. ABSOLUTE)
set(build $ENV{TICKBOX_BUILD})
if(NOT build)
  set(build ${root}/build/web)
  execute_process(COMMAND ${CMAKE_COMMAND} -S ${root} -B ${build} -DTICKBOX_SERVER=OFF -DTICKBOX_WEB=ON
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endif()
# npm's standard output is the tarball's name.
execute_process(COMMAND ${CMAKE_COMMAND} --build ${build} --target tickbox_web
                OUTPUT_VARIABLE output RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "${output}")
endif()
file(GLOB built ${build}/share/sdk/*.wasm ${build}/share/sdk/LICENSE*)
file(COPY ${built} ${root}/LICENSE DESTINATION ${CMAKE_CURRENT_LIST_DIR})
