# Compiler settings, and the rule that each folder is one target.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  option(CMAKE_UNITY_BUILD "Compile a folder's files eight at a time: most of a file's cost is its headers" ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# A fused multiply-add would move a node that stands exactly at a link's range.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
# GCC takes the files of a unity build for headers.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

# termos_library(NAME [PUBLIC targets...] [PRIVATE targets...]): this folder's sources as termos_NAME.
# Its headers are included as "folder/header.h".
function(termos_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(termos_${name} STATIC ${sources})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH parent)
  target_include_directories(termos_${name} PUBLIC $<BUILD_INTERFACE:${parent}>)
  target_link_libraries(termos_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# termos_inner_loop(NAME): every event passes through many small functions of termos_NAME, in several files. Compiled as
# one unit, they are inlined into each other.
function(termos_inner_loop name)
  set_target_properties(termos_${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(termos_${name} PRIVATE $<$<CONFIG:Release>:-O3>)
  # With that much inlining, GCC 12 gives this warning wrongly in library headers.
  target_compile_options(termos_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endfunction()
