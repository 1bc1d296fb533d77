tbx_module(core tbx_wire $<IF:$<BOOL:${TICKBOX_SERVER}>,tbx_controller,tbx_no_lua>)
target_include_directories(tbx_core PUBLIC ../include)
tbx_module(native tbx_core tbx_secure tickbox::enet Threads::Threads)
