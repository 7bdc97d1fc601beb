# Finds what the client needs, and sets client_sources, generated, generated_headers and flatbuffers_headers.
find_package(Threads REQUIRED)
find_package(FlatBuffers QUIET)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(TermosZmq QUIET IMPORTED_TARGET GLOBAL libzmq)
  find_path(TERMOS_CPPZMQ_DIR zmq.hpp HINTS ${TermosZmq_INCLUDE_DIRS})
endif()
set(lacking)
if(NOT (TARGET flatbuffers::flatbuffers AND TARGET flatbuffers::flatc))
  string(APPEND lacking " libflatbuffers-dev flatbuffers-compiler flatbuffers-compiler-dev")
endif()
if(NOT (TermosZmq_FOUND AND TERMOS_CPPZMQ_DIR))
  string(APPEND lacking " libzmq3-dev cppzmq-dev pkg-config")
endif()
if(lacking)
  message(FATAL_ERROR "termos needs ZeroMQ and FlatBuffers. On Debian, run: sudo apt install${lacking}")
endif()
get_target_property(flatbuffers_headers flatbuffers::flatbuffers INTERFACE_INCLUDE_DIRECTORIES)

set(schemas ${CMAKE_CURRENT_LIST_DIR}/../../schemas)
set(schema_files ${schemas}/events.fbs ${schemas}/wire.fbs ${schemas}/recording.fbs)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated_headers ${generated}/events_generated.h ${generated}/wire_generated.h ${generated}/recording_generated.h)
add_custom_command(
  OUTPUT ${generated_headers}
  COMMAND flatbuffers::flatc --cpp --scoped-enums -o ${generated} ${schema_files}
  COMMAND flatbuffers::flatc --cpp --scoped-enums --binary --schema --bfbs-gen-embed -o ${generated} ${schema_files}
  DEPENDS ${schema_files}
  VERBATIM)

set(client ${CMAKE_CURRENT_LIST_DIR})
file(GLOB client_sources CONFIGURE_DEPENDS ${client}/termos/*.cpp ${client}/sending/*.cpp ${client}/wire/*.cpp)
