find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

termos_test(campaign nlohmann_json::nlohmann_json pugixml::pugixml)
add_dependencies(test_campaign termos)
