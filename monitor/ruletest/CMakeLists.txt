find_package(pugixml REQUIRED)

termos_library(ruletest PUBLIC termos_inspect PRIVATE absl::strings pugixml::pugixml)
