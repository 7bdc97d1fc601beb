find_package(doctest REQUIRED)
find_package(fmt REQUIRED)
include(doctest)

# Tests do little computing of their own, and optimising them doubles the build time.
add_compile_options(-O0)

add_subdirectory(support)

# termos_test(NAME targets...): this folder's sources as the doctest program test_NAME, with the CTest label NAME.
# Its tests in the doctest suite "long" have that label instead, and are left to `tools/test --long`.
function(termos_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE termos_support ${ARGN})
  # A name that doctest reads as another filter would select no test, and so pass.
  set(common TEST_PREFIX "${name}: " PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
  doctest_discover_tests(test_${name} TEST_SPEC * --test-suite-exclude=long ${common} LABELS ${name} TIMEOUT 600)
  doctest_discover_tests(test_${name} TEST_SPEC * --test-suite=long ${common} LABELS long TIMEOUT 7200)
endfunction()

add_subdirectory(unit)
add_subdirectory(conformance)
add_subdirectory(end_to_end)
add_subdirectory(inspect)
add_subdirectory(campaign)
add_subdirectory(shrink)
add_subdirectory(lab)
add_subdirectory(babel)
add_subdirectory(soak)
add_subdirectory(reference)
if(TERMOS_SIMULATORS)
  add_subdirectory(simulators)
  add_subdirectory(real_traces)
  add_subdirectory(packaging)
endif()
add_subdirectory(faults)
add_subdirectory(python)
add_subdirectory(browser)
add_subdirectory(editors)
