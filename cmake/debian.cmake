# The Debian package, for `cpack`: the server and the load tester, with a service. The SDK is not in it.

# `cmake --install` leaves these out, since they belong to the system and not to a prefix.
set(service COMPONENT service EXCLUDE_FROM_ALL)
set(documents ${CMAKE_INSTALL_DATADIR}/doc/tickbox)
install(FILES deploy/systemd/tickbox.service DESTINATION lib/systemd/system ${service})
install(FILES deploy/systemd/tickbox.env DESTINATION /etc/tickbox ${service})
install(FILES LICENSE RENAME copyright DESTINATION ${documents} ${service})
install(FILES deploy/proxy/Caddyfile deploy/prometheus/alerts.yml deploy/grafana/dashboard.json
        DESTINATION ${documents}/examples ${service})

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL server service)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "The Tickbox authors")
set(CPACK_PACKAGE_DESCRIPTION "Hosts matches of a game that is drawn in Tiled and described in Lua,
for native and browser clients. Comes with seven games and a load tester.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS passwd)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
foreach(file conffiles postinst prerm postrm)
  list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/deploy/debian/${file})
endforeach()
include(CPack)
