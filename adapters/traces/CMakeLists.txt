find_package(simdjson REQUIRED)

termos_library(traces PUBLIC termos_io termos_recording PRIVATE simdjson::simdjson)
