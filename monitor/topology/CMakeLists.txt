termos_library(topology PUBLIC termos_core)
