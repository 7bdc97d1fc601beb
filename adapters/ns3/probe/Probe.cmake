# Sets the variable to whether an ns-3 is installed that termos can use, and warns of one that it can't. Only a success is
# remembered, so that a mended installation is noticed.
function(termos_probe_ns3 usable)
  set(${usable} TRUE PARENT_SCOPE)
  file(TIMESTAMP "${ns3_DIR}/ns3Config.cmake" stamp)
  if(TERMOS_USABLE_NS3 STREQUAL "${ns3_DIR} ${stamp}" AND NOT CMAKE_DISABLE_FIND_PACKAGE_ns3)
    return()
  endif()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/probe)
  file(REMOVE_RECURSE ${folder})
  foreach(name ns3_DIR ns3_ROOT CMAKE_DISABLE_FIND_PACKAGE_ns3 CMAKE_PREFIX_PATH CMAKE_TOOLCHAIN_FILE CMAKE_MAKE_PROGRAM
               CMAKE_CXX_COMPILER CMAKE_CXX_FLAGS CMAKE_EXE_LINKER_FLAGS)
    if(DEFINED ${name})
      file(APPEND ${folder}/settings.cmake "set(${name} [==[${${name}}]==] CACHE STRING \"\")\n")
    endif()
  endforeach()
  execute_process(
    COMMAND ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_FUNCTION_LIST_DIR} -B ${folder} -G ${CMAKE_GENERATOR} -C ${folder}/settings.cmake
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE output)
  if(NOT failed)
    execute_process(COMMAND ${CMAKE_COMMAND} --build ${folder}
                    RESULT_VARIABLE failed OUTPUT_VARIABLE output ERROR_VARIABLE output)
  endif()
  load_cache(${folder} READ_WITH_PREFIX probed_ ns3_DIR)

  if(NOT failed)
    file(TIMESTAMP ${probed_ns3_DIR}/ns3Config.cmake stamp)
    set(TERMOS_USABLE_NS3 "${probed_ns3_DIR} ${stamp}" CACHE INTERNAL "")
    return()
  endif()
  set(${usable} FALSE PARENT_SCOPE)
  if(CMAKE_DISABLE_FIND_PACKAGE_ns3 OR NOT probed_ns3_DIR)
    message(STATUS "ns-3 was not found: its helper, the examples and the demo are left out")
    return()
  endif()
  file(WRITE ${folder}/output.txt "${output}")
  string(REGEX MATCH "[^\n]*[Ee]rror[^\n]*(\n+[^\n]*)?(\n+[^\n]*)?" first_error "${output}")
  message(WARNING "termos cannot use the ns-3 in ${probed_ns3_DIR}, so its helper, the examples and the demo are left out. "
                  "docs/installing.md says how to build the helper inside ns-3 instead.\n"
                  "${first_error}\nThe rest is in ${folder}/output.txt")
endfunction()
