cmake_minimum_required(VERSION 3.25)
project(termos VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/tools/cmake)
include(Targets)

option(TERMOS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TERMOS_MONITOR "Build the monitor, and not only the client library" ${PROJECT_IS_TOP_LEVEL})

add_subdirectory(adapters/client)
if(NOT TERMOS_MONITOR)
  return()
endif()

add_subdirectory(grammar)
add_subdirectory(monitor)

option(TERMOS_SIMULATORS "Build the SUMO and ns-3 adapters and the demo, if those are installed" ON)
if(TERMOS_SIMULATORS)
  add_subdirectory(adapters/ns3)
  add_subdirectory(adapters/sumo)
  add_subdirectory(adapters/platform)
  add_subdirectory(adapters/examples)
endif()
add_subdirectory(tools/case_study)

if(TERMOS_TESTS OR TERMOS_FUZZ)
  add_subdirectory(tools/fuzz)
endif()
if(TERMOS_TESTS)
  add_subdirectory(tools/bench)
  enable_testing()
  add_subdirectory(tests)
endif()
