termos_test(graphseq termos_graphseq)
