# For find_package(tickbox): tickbox::client and, where ENet can be found, tickbox::client_static.

include(${CMAKE_CURRENT_LIST_DIR}/tickbox_client.cmake)

include(${CMAKE_CURRENT_LIST_DIR}/enet.cmake)
find_package(Threads QUIET)
if(TARGET tickbox::enet AND TARGET Threads::Threads)
  include(${CMAKE_CURRENT_LIST_DIR}/tickbox_client_static.cmake)
elseif(tickbox_FIND_REQUIRED_client_static)
  set(tickbox_FOUND FALSE)
  set(tickbox_NOT_FOUND_MESSAGE
      "The static library needs ENet: install it, or set TICKBOX_ENET_INCLUDE_DIR and TICKBOX_ENET_LIBRARY.")
endif()
