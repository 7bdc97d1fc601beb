# Debian's packages are for its own interpreter, which need not be the first on the PATH.
find_program(TERMOS_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
if(NOT TERMOS_SIMULATORS)
  list(FILTER files EXCLUDE REGEX "test_traci_example")
endif()
foreach(file ${files})
  cmake_path(GET file STEM name)
  add_test(NAME "python: ${name}" COMMAND ${TERMOS_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties("python: ${name}" PROPERTIES
    ENVIRONMENT "TERMOS_BUILD_DIR=${PROJECT_BINARY_DIR}" LABELS python TIMEOUT 600)
endforeach()
