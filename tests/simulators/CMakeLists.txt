if(NOT TARGET termos-roadside)
  message(FATAL_ERROR "These tests need SUMO and ns-3. Install them, or configure with -DTERMOS_SIMULATORS=OFF")
endif()
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

termos_test(simulators termos_example_network termos_platform nlohmann_json::nlohmann_json pugixml::pugixml)
target_compile_definitions(test_simulators PRIVATE TERMOS_BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(test_simulators termos termos-sumo termos-manet termos-roadside termos-cam)
