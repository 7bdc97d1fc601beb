termos_library(state PUBLIC termos_core)
