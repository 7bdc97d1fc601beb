# The helper as a module of ns-3, built by ns-3's own CMake. The top CMakeLists.txt includes this in ns-3's contrib folder.
# The module holds the client and the decoders too, so it needs nothing else of termos.
get_filename_component(module ${CMAKE_CURRENT_SOURCE_DIR} NAME)
set(adapters ${CMAKE_CURRENT_SOURCE_DIR}/adapters)
include(${adapters}/client/Sources.cmake)

# The helper watches these if ns-3 is built with them. ns-3 enables only what the top CMakeLists.txt names.
foreach(optional aodv dsdv olsr wifi)
  if(optional IN_LIST ns3-all-enabled-modules)
    list(APPEND needed_modules ${lib${optional}})
  else()
    string(TOUPPER ${optional} name)
    add_compile_options(-DTERMOS_NS3_WITHOUT_${name})
    message(STATUS "termos: the module ${optional} is not enabled, so the helper is built without its part")
  endif()
endforeach()

# Programs and other modules find <termos/...> beside <ns3/...>, in the same way: by a file that includes the real one.
file(GLOB public_headers ${adapters}/client/termos/*.h ${adapters}/protocols/termos/*.h ${adapters}/ns3/termos/*.h)
foreach(header ${public_headers})
  get_filename_component(name ${header} NAME)
  file(GENERATE OUTPUT ${CMAKE_OUTPUT_DIRECTORY}/include/termos/${name} CONTENT "#include \"${header}\"\n")
endforeach()
install(FILES ${public_headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/termos)

# These are set for the folder, since before 3.43 ns-3 makes two targets of a module. As BUILD_INTERFACE they are not
# handed on to programs.
include_directories($<BUILD_INTERFACE:${adapters}/client>)
foreach(folder ${generated} ${flatbuffers_headers} ${TermosZmq_INCLUDE_DIRS})
  include_directories(SYSTEM $<BUILD_INTERFACE:${folder}>)
endforeach()
add_compile_options(-Wno-error)  # a newer compiler's warning shouldn't stop the build of ns-3

file(GLOB helper_sources CONFIGURE_DEPENDS ${adapters}/protocols/*.cpp ${adapters}/ns3/*.cpp)
build_lib(
  LIBNAME ${module}
  SOURCE_FILES ${client_sources} ${generated_headers} ${helper_sources}
  HEADER_FILES adapters/ns3/contrib/termos-helper.h
  LIBRARIES_TO_LINK ${needed_modules} ${TermosZmq_LINK_LIBRARIES})
