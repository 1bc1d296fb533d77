tbx_module(core tbx_wire)
target_include_directories(tbx_core PUBLIC ../include)
tbx_module(native tbx_core tbx_secure tickbox::enet Threads::Threads)
