find_package(Boost REQUIRED)
termos_library(plan PUBLIC termos_core termos_language PRIVATE Boost::headers)
