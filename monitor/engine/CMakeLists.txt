find_package(Boost REQUIRED)
termos_library(engine PUBLIC termos_core termos_language PRIVATE termos_automata Boost::headers)
termos_inner_loop(engine)
