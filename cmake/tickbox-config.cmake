# For find_package(tickbox): tickbox::client and, where ENet and libsodium can be found, tickbox::client_static.

include(${CMAKE_CURRENT_LIST_DIR}/tickbox_client.cmake)

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
find_package(Threads QUIET)
if(TARGET tickbox::enet AND TARGET tickbox::sodium AND TARGET Threads::Threads)
  include(${CMAKE_CURRENT_LIST_DIR}/tickbox_client_static.cmake)
elseif(tickbox_FIND_REQUIRED_client_static)
  set(tickbox_FOUND FALSE)
  string(CONCAT tickbox_NOT_FOUND_MESSAGE "The static library needs ENet and libsodium: install them, or set "
                "TICKBOX_ENET_INCLUDE_DIR, TICKBOX_ENET_LIBRARY, TICKBOX_SODIUM_INCLUDE_DIR and TICKBOX_SODIUM_LIBRARY.")
endif()
