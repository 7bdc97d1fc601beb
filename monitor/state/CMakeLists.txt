termos_library(state PUBLIC termos_core)
termos_inner_loop(state)
