find_package(doctest REQUIRED)
find_package(fmt REQUIRED)
include(doctest)

# Tests do little computing of their own, and optimising them doubles the build time.
add_compile_options(-O0)

add_subdirectory(support)

# termos_test(NAME targets...): this folder's sources as the doctest program test_NAME, with the CTest label NAME.
function(termos_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE termos_support ${ARGN})
  doctest_discover_tests(test_${name} TEST_PREFIX "${name}: " PROPERTIES LABELS ${name} TIMEOUT 600)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
