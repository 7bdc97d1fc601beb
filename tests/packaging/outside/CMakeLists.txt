# A user's project, which the packaging tests build against an installation or a git URL.
cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES CXX)

if(TERMOS_URL)
  include(FetchContent)
  FetchContent_Declare(termos GIT_REPOSITORY ${TERMOS_URL} GIT_TAG main)
  FetchContent_MakeAvailable(termos)
else()
  find_package(termos 0.1 REQUIRED COMPONENTS ${PARTS})
endif()

add_executable(plain plain.cpp)
target_link_libraries(plain PRIVATE termos::client)
if("ns3" IN_LIST PARTS)
  add_executable(attached attached.cpp)
  target_link_libraries(attached PRIVATE termos::ns3)
endif()
