termos_test(plan termos_plan)
