termos_test(topology termos_topology)
