termos_test(report termos_report)
