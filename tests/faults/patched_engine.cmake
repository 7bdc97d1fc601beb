# patched_engine(NAME LABEL FILE FROM TO): the program faults/NAME, which is compare_seeds with FROM replaced by TO in
# a copy of monitor/FILE. The whole folder is compiled into it, so the linker takes nothing from that folder's library.
function(patched_engine name label file from to)
  set(source ${PROJECT_SOURCE_DIR}/monitor/${file})
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/patch.cmake)
  add_custom_command(OUTPUT ${copy} DEPENDS ${source} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DCOPY=${copy} "-DFROM=${from}" "-DTO=${to}" -P ${script})
  cmake_path(GET source PARENT_PATH folder)
  file(GLOB others CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(REMOVE_ITEM others ${source})
  add_executable(${name} EXCLUDE_FROM_ALL ${copy} ${others})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${name} PRIVATE -w -O1)
  target_link_libraries(${name} PRIVATE compare_seeds_main)
  add_dependencies(patched_${label} ${name})
endfunction()

# The programs are built by a test, so that a patch which no longer applies fails that test and not the build.
foreach(label faults long)
  add_custom_target(patched_${label})
  set(test "faults: the patched engines build (${label})")
  add_test(NAME ${test} COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target patched_${label})
  set_tests_properties(${test} PROPERTIES LABELS ${label} FIXTURES_SETUP patched_${label} RUN_SERIAL ON TIMEOUT 1800)
endforeach()

function(test_patched name label outcome first_seed last_seed expected)
  add_test(NAME "faults: ${name} ${outcome}" COMMAND ${name} ${first_seed} ${last_seed})
  set_tests_properties("faults: ${name} ${outcome}" PROPERTIES
    LABELS ${label} FIXTURES_REQUIRED patched_${label} PASS_REGULAR_EXPRESSION "${expected}" TIMEOUT 1800)
endfunction()

# The seeds that every test run compares must catch it by a wrong result: a crash does not count.
function(fault name label file from to)
  patched_engine(${name} ${label} ${file} "${from}" "${to}")
  test_patched(${name} ${label} "is caught" 1 4400 "--- they disagree")
endfunction()

# The same, for a fault that only the seeds with tables and rules can show.
function(state_fault name label file from to)
  patched_engine(${name} ${label} ${file} "${from}" "${to}")
  test_patched(${name} ${label} "is caught" 3301 4400 "--- they disagree")
endfunction()

# The engine must still agree with the reference.
function(harmless name label file from to)
  patched_engine(${name} ${label} ${file} "${from}" "${to}")
  test_patched(${name} ${label} "changes nothing" 1 4400 "^they agree on seeds")
endfunction()
