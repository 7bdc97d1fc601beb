find_package(simdjson REQUIRED)
find_package(absl REQUIRED)
find_package(EXPAT REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(pugixml REQUIRED)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
# The archives where there are any: each shared library adds to the start-up time of every command.
find_library(TERMOS_CSV NAMES libcsv.a csv REQUIRED)
find_library(TERMOS_GEOGRAPHIC NAMES libGeographicLib.a GeographicLib REQUIRED)
find_library(TERMOS_RE2 NAMES libre2.a re2 REQUIRED)
# libpcap is loaded by its soname when a capture is read: see captures/pcap_reader.cpp.
find_library(TERMOS_PCAP pcap REQUIRED)
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${TERMOS_PCAP} OUTPUT_VARIABLE pcap_headers COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "SONAME +([^\n]+)" found "${pcap_headers}")
set_source_files_properties(captures/pcap_reader.cpp PROPERTIES COMPILE_DEFINITIONS TERMOS_PCAP_LIBRARY="${CMAKE_MATCH_1}")

termos_library(traces
  PUBLIC termos_io termos_recording
  PRIVATE termos_language termos_protocols ${CMAKE_DL_LIBS}
          simdjson::simdjson absl::strings absl::time EXPAT::EXPAT pugixml::pugixml PkgConfig::toml
          ${TERMOS_CSV} ${TERMOS_GEOGRAPHIC} ${TERMOS_RE2})

file(GLOB formats CONFIGURE_DEPENDS */*.cpp)
target_sources(termos_traces PRIVATE ${formats})
