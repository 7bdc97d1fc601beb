termos_test(traces termos_traces termos_report ${TERMOS_GEOGRAPHIC})
