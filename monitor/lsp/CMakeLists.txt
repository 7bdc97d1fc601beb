find_path(RAPIDJSON_HEADERS rapidjson/reader.h REQUIRED)
find_library(URIPARSER_LIBRARY uriparser REQUIRED)

termos_library(lsp PUBLIC termos_session PRIVATE termos_inspect absl::strings ${URIPARSER_LIBRARY})
target_include_directories(termos_lsp SYSTEM PRIVATE ${RAPIDJSON_HEADERS})
# It waits for a typist: more optimisation would only lengthen the build.
target_compile_options(termos_lsp PRIVATE -O1)
