find_package(simdjson REQUIRED)
find_package(absl REQUIRED)
find_package(EXPAT REQUIRED)
# The archives where there are any: each shared library adds to the start-up time of every command.
find_library(TERMOS_CSV NAMES libcsv.a csv REQUIRED)
find_library(TERMOS_GEOGRAPHIC NAMES libGeographicLib.a GeographicLib REQUIRED)
find_library(TERMOS_RE2 NAMES libre2.a re2 REQUIRED)

termos_library(traces
  PUBLIC termos_io termos_recording
  PRIVATE simdjson::simdjson absl::strings absl::time EXPAT::EXPAT ${TERMOS_CSV} ${TERMOS_GEOGRAPHIC} ${TERMOS_RE2})

file(GLOB formats CONFIGURE_DEPENDS */*.cpp)
target_sources(termos_traces PRIVATE ${formats})
