termos_library(automata PUBLIC termos_graphseq)
