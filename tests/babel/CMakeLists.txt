termos_test(babel)
add_dependencies(test_babel termos termos-lab)
