termos_library(graphseq PUBLIC termos_evaluation)
termos_inner_loop(graphseq)
