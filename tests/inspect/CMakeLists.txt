termos_test(inspect termos_inspect)
add_dependencies(test_inspect termos)
