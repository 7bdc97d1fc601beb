termos_test(automata termos_automata)
