if(NOT (TARGET termos_ns3 AND TARGET termos_sumo))
  return()
endif()

set(CMAKE_CXX_STANDARD 17)

add_library(termos_platform STATIC platform.cpp)
target_include_directories(termos_platform PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(termos_platform PUBLIC termos_ns3 termos_sumo)
