termos_test(gmp termos_gmp)
