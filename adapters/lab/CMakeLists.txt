if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
add_executable(termos-lab ${sources})
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)  # CLI11 is slow to optimise
target_include_directories(termos-lab PRIVATE ..)
target_compile_definitions(termos-lab PRIVATE TERMOS_VERSION="${PROJECT_VERSION}")
target_link_libraries(termos-lab PRIVATE termos_campaign termos_protocols termos_session CLI11::CLI11 PkgConfig::toml)
install(TARGETS termos-lab)

# The ready-made programs are in ../share/termos/lab, in the build tree as when installed.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/programs ${PROJECT_BINARY_DIR}/share/termos/lab SYMBOLIC)
install(DIRECTORY programs/ DESTINATION share/termos/lab)
