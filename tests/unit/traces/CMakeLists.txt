termos_test(traces termos_traces)
