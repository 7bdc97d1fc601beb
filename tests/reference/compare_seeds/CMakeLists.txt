# An object library, so that tests/faults can link the same program to a faulty engine.
add_library(compare_seeds_main OBJECT main.cpp)
target_link_libraries(compare_seeds_main PUBLIC termos_reference_differential)

add_executable(compare_seeds)
target_link_libraries(compare_seeds PRIVATE compare_seeds_main)
set_target_properties(compare_seeds PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
