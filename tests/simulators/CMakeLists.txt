if(NOT TARGET termos-roadside)
  add_test(NAME "simulators: SUMO and ns-3 are installed, or else TERMOS_SIMULATORS is OFF" COMMAND false)
  return()
endif()
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

termos_test(simulators termos_example_network termos_platform ${TERMOS_NS3_PREFIX}sixlowpan
            nlohmann_json::nlohmann_json pugixml::pugixml)
target_compile_definitions(test_simulators PRIVATE TERMOS_BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(test_simulators termos termos-sumo termos-manet termos-roadside termos-cam termos-gmp)
