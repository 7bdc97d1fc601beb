termos_test(io termos_io)
