termos_library(support PUBLIC doctest::doctest fmt::fmt)
target_compile_definitions(termos_support PUBLIC
  TERMOS_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TERMOS_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
