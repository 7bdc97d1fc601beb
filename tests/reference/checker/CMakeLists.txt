termos_library(reference_checker PUBLIC termos_language fmt::fmt PRIVATE Boost::headers)
