# Stands in for a source tree of ns-3, which Debian doesn't package: it offers a module in contrib/ what ns-3's own CMake
# does, with the installed libraries as its enabled modules.
cmake_minimum_required(VERSION 3.10)
project(tree LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
include(GNUInstallDirs)
find_package(ns3 REQUIRED)

set(ns3-all-enabled-modules internet mobility)
set(libinternet ns3::libinternet)
set(libmobility ns3::libmobility)
set(CMAKE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
include_directories(${CMAKE_OUTPUT_DIRECTORY}/include)

function(build_lib)
  cmake_parse_arguments(arg "" LIBNAME "SOURCE_FILES;HEADER_FILES;LIBRARIES_TO_LINK" ${ARGN})
  add_library(${arg_LIBNAME} SHARED ${arg_SOURCE_FILES} ${arg_HEADER_FILES})
  target_link_libraries(${arg_LIBNAME} PUBLIC ${arg_LIBRARIES_TO_LINK} -Wl,--no-undefined)
endfunction()

add_subdirectory(contrib/termos)
add_executable(attached ../outside/attached.cpp)
target_link_libraries(attached PRIVATE termos)
