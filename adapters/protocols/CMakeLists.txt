set(CMAKE_CXX_STANDARD 17)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(termos_protocols STATIC ${sources})
add_library(termos::protocols ALIAS termos_protocols)
target_include_directories(termos_protocols PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(termos_protocols PUBLIC termos_client)
