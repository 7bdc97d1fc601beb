find_package(pugixml REQUIRED)

termos_library(report PUBLIC termos_engine termos_io termos_language spdlog::spdlog PRIVATE pugixml::pugixml)
