if(NOT TARGET termos_ns3)
  return()
endif()

set(CMAKE_CXX_STANDARD 17)
# Their time is spent inside ns-3's libraries, and ns-3's headers are slow to optimise.
add_compile_options(-O0)

add_library(termos_example_network STATIC network.cpp)
target_include_directories(termos_example_network PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(termos_example_network PUBLIC termos_ns3)

add_executable(termos-manet manet.cpp routing_faults.cpp aodv_faults.cpp dsdv_faults.cpp olsr_faults.cpp wires.cpp)
target_link_libraries(termos-manet PRIVATE termos_example_network ${TERMOS_NS3_PREFIX}point-to-point)
install(TARGETS termos-manet)

find_program(NETCONVERT netconvert)
if(NOT (TARGET termos_platform AND NETCONVERT))
  return()
endif()

set(road ${PROJECT_BINARY_DIR}/share/termos/road)
configure_file(road/road.sumocfg ${road}/road.sumocfg COPYONLY)
configure_file(road/road.rou.xml ${road}/road.rou.xml COPYONLY)
add_custom_command(
  OUTPUT ${road}/road.net.xml
  COMMAND ${CMAKE_COMMAND} -E env SUMO_HOME=${SUMO_HOME}
          ${NETCONVERT} --xml-validation never --offset.disable-normalization --tls.red.time 15 --tls.green.time 20
          -n road.nod.xml -e road.edg.xml -o ${road}/road.net.xml
  DEPENDS road/road.nod.xml road/road.edg.xml
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/road
  VERBATIM)
add_custom_target(termos_road DEPENDS ${road}/road.net.xml)
install(DIRECTORY ${road} DESTINATION share/termos)

foreach(example roadside cam)
  add_executable(termos-${example} ${example}.cpp)
  target_link_libraries(termos-${example} PRIVATE termos_example_network termos_platform)
  add_dependencies(termos-${example} termos_road)
  install(TARGETS termos-${example})
endforeach()
