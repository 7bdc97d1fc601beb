find_path(SUMO_INCLUDE_DIR libsumo/libsumo.h)
find_library(SUMO_LIBRARY sumocpp)
find_library(TRACI_LIBRARY tracicpp)
find_path(SUMO_HOME data/xsd/net_file.xsd HINTS ENV SUMO_HOME PATHS /usr/share/sumo /usr/local/share/sumo)
if(NOT (SUMO_INCLUDE_DIR AND SUMO_LIBRARY AND TRACI_LIBRARY AND SUMO_HOME))
  message(STATUS "SUMO was not found: termos-sumo and the demo are left out")
  return()
endif()
find_package(CLI11 REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)

set(CMAKE_CXX_STANDARD 17)

add_library(termos_sumo STATIC conflicts.cpp in_process.cpp leaders.cpp observer.cpp over_traci.cpp publisher.cpp
                               road_map.cpp topics.cpp way.cpp)
# The headers of libsumo and libtraci exclude each other.
set_source_files_properties(in_process.cpp over_traci.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(termos_sumo PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(termos_sumo SYSTEM PRIVATE ${SUMO_INCLUDE_DIR})
target_compile_definitions(termos_sumo PRIVATE TERMOS_SUMO_HOME="${SUMO_HOME}")
target_link_libraries(termos_sumo PUBLIC termos_client PRIVATE ${SUMO_LIBRARY} ${TRACI_LIBRARY})

add_executable(termos-sumo main.cpp containers.cpp polygons.cpp zones.cpp)
set_target_properties(termos-sumo PROPERTIES UNITY_BUILD OFF)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)  # CLI11 is slow to optimise
target_include_directories(termos-sumo SYSTEM PRIVATE ${SUMO_INCLUDE_DIR})
target_link_libraries(termos-sumo PRIVATE termos_sumo CLI11::CLI11 pugixml::pugixml ZLIB::ZLIB)
install(TARGETS termos-sumo)
