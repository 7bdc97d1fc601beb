# This folder also builds on its own, as C++17, with nothing but ZeroMQ and FlatBuffers.
if(NOT PROJECT_NAME STREQUAL "termos")
  cmake_minimum_required(VERSION 3.25)
  project(termos_client LANGUAGES CXX)
endif()

find_package(FlatBuffers REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(TermosZmq REQUIRED IMPORTED_TARGET GLOBAL libzmq)
get_target_property(flatbuffers_headers flatbuffers::flatbuffers INTERFACE_INCLUDE_DIRECTORIES)

set(schemas ${CMAKE_CURRENT_SOURCE_DIR}/../../schemas)
set(schema_files ${schemas}/events.fbs ${schemas}/wire.fbs ${schemas}/recording.fbs)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated_headers ${generated}/events_generated.h ${generated}/wire_generated.h ${generated}/recording_generated.h)
add_custom_command(
  OUTPUT ${generated_headers}
  COMMAND flatbuffers::flatc --cpp --scoped-enums -o ${generated} ${schema_files}
  COMMAND flatbuffers::flatc --cpp --scoped-enums --binary --schema --bfbs-gen-embed -o ${generated} ${schema_files}
  DEPENDS ${schema_files}
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS termos/*.cpp sending/*.cpp wire/*.cpp)
add_library(termos_client STATIC ${sources} ${generated_headers})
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
