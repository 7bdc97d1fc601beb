# Builds only if termos can use the installed ns-3. It is a project of its own because a broken installation may raise
# errors in find_package, which CMake cannot catch.
cmake_minimum_required(VERSION 3.25)
project(probe LANGUAGES CXX)

cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH helper)
include(${helper}/Installed.cmake)
if(ns3_VERSION VERSION_LESS 3.37 OR ns3_VERSION VERSION_GREATER_EQUAL 3.49)
  message(FATAL_ERROR "Its version is ${ns3_VERSION}, and termos knows 3.37 to 3.48.")
endif()
set(CMAKE_CXX_STANDARD ${ns3_standard})

file(WRITE ${PROJECT_BINARY_DIR}/main.cpp "int main() {}\n")
add_executable(links ${PROJECT_BINARY_DIR}/main.cpp)
target_link_libraries(links PRIVATE ${ns3_libraries} ${TERMOS_NS3_PREFIX}point-to-point)  # the last for the examples

file(GLOB sources ${helper}/*.cpp)
add_library(compiles OBJECT ${sources})
set_target_properties(compiles PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(compiles PRIVATE -fsyntax-only)
target_include_directories(compiles PRIVATE ${helper} ${helper}/../client ${helper}/../protocols)
target_link_libraries(compiles PRIVATE ${ns3_libraries})
add_dependencies(compiles links)
