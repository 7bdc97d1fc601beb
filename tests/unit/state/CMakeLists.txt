termos_test(state termos_state termos_io)
