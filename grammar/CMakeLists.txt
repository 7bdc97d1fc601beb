# Not every package of the runtime has files for find_package.
find_path(ANTLR4_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR4_LIBRARY antlr4-runtime REQUIRED)
find_program(ANTLR4_PROGRAM antlr4 REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/TermosLexer.cpp ${generated}/TermosLexer.h ${generated}/TermosParser.cpp ${generated}/TermosParser.h
  COMMAND ${ANTLR4_PROGRAM} -Dlanguage=Cpp -Werror -no-listener -package termos_grammar -o ${generated} Termos.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS Termos.g4
  COMMENT "Generating the scenario parser")

add_library(termos_grammar STATIC ${generated}/TermosLexer.cpp ${generated}/TermosParser.cpp)
target_include_directories(termos_grammar SYSTEM PUBLIC ${generated} ${ANTLR4_INCLUDE_DIR})
target_compile_options(termos_grammar PRIVATE -fno-char8_t -w -O1)
target_link_libraries(termos_grammar PUBLIC ${ANTLR4_LIBRARY})
