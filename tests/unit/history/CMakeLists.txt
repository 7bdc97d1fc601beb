termos_test(history termos_history termos_io)
