find_package(simdjson REQUIRED)

termos_library(stream PUBLIC termos_core PRIVATE termos_wire simdjson::simdjson)
