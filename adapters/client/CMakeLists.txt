# This folder also builds on its own, as C++17, with nothing but ZeroMQ and FlatBuffers.
if(NOT PROJECT_NAME STREQUAL "termos")
  cmake_minimum_required(VERSION 3.25)
  project(termos_client LANGUAGES CXX)
endif()

include(Sources.cmake)

add_library(termos_client STATIC ${client_sources} ${generated_headers})
add_library(termos::client ALIAS termos_client)
set_target_properties(termos_client PROPERTIES CXX_STANDARD 17 POSITION_INDEPENDENT_CODE ON EXPORT_NAME client)
target_compile_features(termos_client PUBLIC cxx_std_17)
target_include_directories(termos_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(termos_client SYSTEM PRIVATE ${generated} ${flatbuffers_headers})
target_link_libraries(termos_client PRIVATE PkgConfig::TermosZmq Threads::Threads)

# What the monitor's end of the protocol shares with the client: wire/ and the generated code.
add_library(termos_wire INTERFACE)
target_include_directories(termos_wire SYSTEM INTERFACE ${generated} ${flatbuffers_headers})
target_link_libraries(termos_wire INTERFACE termos_client PkgConfig::TermosZmq Threads::Threads)
