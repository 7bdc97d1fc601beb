termos_test(state termos_state)
