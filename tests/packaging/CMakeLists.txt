termos_test(packaging)
target_compile_definitions(test_packaging PRIVATE TERMOS_BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(test_packaging termos termos-lab)

# Only for the linter's sake.
add_library(outside_sources OBJECT EXCLUDE_FROM_ALL outside/plain.cpp outside/attached.cpp)
set_target_properties(outside_sources PROPERTIES UNITY_BUILD OFF CXX_STANDARD 17)
target_link_libraries(outside_sources PRIVATE termos_ns3)
