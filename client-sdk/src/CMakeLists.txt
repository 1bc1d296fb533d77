# A program here may hold a server too, and so takes the server's controllers.
tbx_module(core tbx_wire $<IF:$<BOOL:${TICKBOX_SERVER}>,tbx_controller,tbx_sdk_controller>)
target_include_directories(tbx_core PUBLIC ../include)
tbx_module(native tbx_core tbx_secure tickbox::enet Threads::Threads)
