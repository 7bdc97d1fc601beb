termos_library(language PUBLIC termos_core)
