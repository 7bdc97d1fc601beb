# termos::client and termos::protocols, and those of termos::ns3, termos::sumo and termos::platform that can be used on
# this machine. COMPONENTS of those names make them required.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(PkgConfig)
pkg_check_modules(TermosZmq REQUIRED QUIET IMPORTED_TARGET libzmq)
include(${CMAKE_CURRENT_LIST_DIR}/termos-client.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/termos-protocols.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/termos-sumo.cmake OPTIONAL)

# ns-3's targets lost their "lib" in 3.43.
if(NOT (TARGET ns3::libcore OR TARGET ns3::core) AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/termos-ns3.cmake)
  find_package(ns3 QUIET)
endif()
if(TARGET ns3::libcore OR TARGET ns3::core)
  include(${CMAKE_CURRENT_LIST_DIR}/termos-ns3.cmake OPTIONAL)
  include(${CMAKE_CURRENT_LIST_DIR}/termos-platform.cmake OPTIONAL)
endif()

foreach(component ${termos_FIND_COMPONENTS})
  if(termos_FIND_REQUIRED_${component} AND NOT TARGET termos::${component})
    set(termos_FOUND FALSE)
    set(termos_NOT_FOUND_MESSAGE "termos::${component} is missing. Is its simulator installed, and was termos built with it?")
  endif()
endforeach()
