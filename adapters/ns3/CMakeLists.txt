find_package(ns3 QUIET GLOBAL)
if(NOT ns3_FOUND)
  message(STATUS "ns-3 was not found: its helper, the examples and the demo are left out")
  return()
endif()

set(CMAKE_CXX_STANDARD 17)  # some of ns-3's headers fail as C++20

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(termos_ns3 STATIC ${sources})
target_include_directories(termos_ns3 PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(termos_ns3 PUBLIC termos_protocols ns3::libcore ns3::libnetwork ns3::libinternet ns3::libmobility
                                        ns3::libaodv ns3::libdsdv ns3::libolsr ns3::libtraffic-control ns3::libwifi)
