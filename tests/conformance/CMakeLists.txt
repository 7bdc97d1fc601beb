find_package(nlohmann_json REQUIRED)

termos_test(conformance nlohmann_json::nlohmann_json)
add_dependencies(test_conformance termos)
