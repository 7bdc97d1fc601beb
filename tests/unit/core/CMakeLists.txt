termos_test(core termos_core)
