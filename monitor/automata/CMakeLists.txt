find_package(Boost REQUIRED)
termos_library(automata PUBLIC termos_graphseq Boost::headers)
termos_inner_loop(automata)
