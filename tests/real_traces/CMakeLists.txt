find_package(nlohmann_json REQUIRED)
termos_test(real_traces nlohmann_json::nlohmann_json)
add_dependencies(test_real_traces termos)
