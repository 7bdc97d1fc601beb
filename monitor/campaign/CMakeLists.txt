find_package(PkgConfig REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)

termos_library(campaign
  PUBLIC termos_report termos_session
  PRIVATE termos_draw absl::strings PkgConfig::toml pugixml::pugixml simdjson::simdjson ZLIB::ZLIB)
