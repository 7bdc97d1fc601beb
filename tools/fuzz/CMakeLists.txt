# Without TERMOS_FUZZ the targets are compiled but not linked, which keeps them up to date.
option(TERMOS_FUZZ "Link the libFuzzer targets; tools/fuzz/run sets this" OFF)

add_library(fuzz_harness OBJECT harness.cpp)
target_link_libraries(fuzz_harness PUBLIC termos_protocols termos_report termos_traces termos_wire)
target_include_directories(fuzz_harness PUBLIC ${PROJECT_SOURCE_DIR}/tests)

foreach(parser scenario batch recording json_lines protocols captures)
  if(TERMOS_FUZZ)
    add_executable(fuzz_${parser} ${parser}.cpp)
    target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${parser} OBJECT ${parser}.cpp)
    target_compile_options(fuzz_${parser} PRIVATE -O0)
  endif()
  target_link_libraries(fuzz_${parser} PRIVATE fuzz_harness)
endforeach()
