termos_library(gmp)
