termos_test(shrink termos_shrink)
add_dependencies(test_shrink termos)
