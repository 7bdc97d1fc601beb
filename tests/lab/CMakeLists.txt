find_package(nlohmann_json REQUIRED)

termos_test(lab nlohmann_json::nlohmann_json)
add_dependencies(test_lab termos termos-lab)
if(TARGET termos-sumo)
  add_dependencies(test_lab termos-sumo)
  target_compile_definitions(test_lab PRIVATE TERMOS_HAS_SUMO)
endif()
