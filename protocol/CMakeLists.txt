tbx_module(base)
