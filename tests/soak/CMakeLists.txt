termos_test(soak termos_client)
add_dependencies(test_soak termos)
