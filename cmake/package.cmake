# Installs the SDK, with a CMake package and pkg-config files. No path in them is absolute, so a prefix can move.

include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME sdk)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tickbox)

foreach(library tickbox_client tickbox_client_static)
  install(TARGETS ${library} EXPORT ${library} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${library} NAMESPACE tickbox:: DESTINATION ${package_folder})
endforeach()
install(FILES ${PROJECT_SOURCE_DIR}/client-sdk/include/tickbox.h TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/client-sdk/love/tickbox.lua DESTINATION ${CMAKE_INSTALL_DATADIR}/tickbox/love)
if(lua_unit)
  install(FILES ${lua_license} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tickbox)
endif()

set(version_file ${CMAKE_CURRENT_BINARY_DIR}/tickbox-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/tickbox-config.cmake ${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake
              ${version_file} DESTINATION ${package_folder})

function(install_pc pc_name pc_libs pc_private_libs)
  file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  string(REGEX REPLACE "/$" "" prefix_from_pc ${prefix_from_pc})
  file(RELATIVE_PATH include_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tickbox.pc.in ${pc_name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

if(WIN32)
  set(dependencies "-lenet -lsodium -lws2_32 -lwinmm")
else()
  set(dependencies "-lenet -lsodium -lm -pthread")
endif()
get_target_property(static_name tickbox_client_static OUTPUT_NAME)
set(archive "\${libdir}/${CMAKE_STATIC_LIBRARY_PREFIX}${static_name}${CMAKE_STATIC_LIBRARY_SUFFIX}")
# With the run path, a program finds the library in a prefix that the system does not search.
if(NOT WIN32 AND NOT CMAKE_INSTALL_PREFIX STREQUAL "/usr")
  set(run_path "-Wl,-rpath,\${libdir} ")
endif()
install_pc(tickbox "-L\${libdir} ${run_path}-ltickbox" "${dependencies}")
# With both libraries in one folder, -ltickbox takes the shared one even after `pkg-config --static`.
install_pc(tickbox-static "${archive} ${dependencies}" "")

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME server)
