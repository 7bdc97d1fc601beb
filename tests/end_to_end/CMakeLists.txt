termos_test(end_to_end)
add_dependencies(test_end_to_end termos)
