termos_test(traces termos_traces ${TERMOS_GEOGRAPHIC})
