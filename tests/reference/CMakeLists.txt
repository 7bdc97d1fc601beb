find_package(Boost REQUIRED)
find_package(nlohmann_json REQUIRED)

# Unlike the other tests, these spend their time in their own code.
add_compile_options(-O1)

add_subdirectory(checker)
add_subdirectory(generator)
add_subdirectory(differential)
add_subdirectory(compare_seeds)

termos_test(reference termos_reference_differential termos_explain nlohmann_json::nlohmann_json)
