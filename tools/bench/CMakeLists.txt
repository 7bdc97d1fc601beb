find_package(cppzmq REQUIRED)
find_package(fmt REQUIRED)

add_executable(bench-workload workload.cpp torus.cpp shapes.cpp)
target_link_libraries(bench-workload PRIVATE fmt::fmt)

add_executable(bench-latency latency.cpp)
target_link_libraries(bench-latency PRIVATE termos_client cppzmq fmt::fmt)
