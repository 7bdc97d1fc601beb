find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(termos ${sources})
target_link_libraries(termos PRIVATE termos_campaign termos_draw termos_lsp termos_ruletest termos_session termos_shrink termos_uml absl::strings CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS TERMOS_VERSION="${PROJECT_VERSION}")

# The program finds its packs in ../share/termos, in the build tree as when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/termos)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenarios ${PROJECT_BINARY_DIR}/share/termos/scenarios SYMBOLIC)
install(TARGETS termos DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scenarios DESTINATION share/termos)

add_custom_command(TARGET termos POST_BUILD
  COMMAND termos generate man -o ${PROJECT_BINARY_DIR}/share/termos.1
  COMMAND termos generate bash -o ${PROJECT_BINARY_DIR}/share/termos.bash
  VERBATIM)
