add_subdirectory(gmp)

if(NOT TARGET termos_example_network)
  return()
endif()

set(CMAKE_CXX_STANDARD 17)  # some of ns-3's headers fail as C++20

add_executable(termos-gmp application.cpp main.cpp wire.cpp)
target_link_libraries(termos-gmp PRIVATE termos_gmp termos_example_network)
# ns-3's headers are slow to optimise.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
install(TARGETS termos-gmp)
