find_package(simdjson REQUIRED)

termos_library(shrink PUBLIC termos_campaign PRIVATE absl::strings simdjson::simdjson)
