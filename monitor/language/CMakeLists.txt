termos_library(language PUBLIC termos_core PRIVATE termos_grammar termos_io absl::strings)
# A scenario file is read once and is small: more optimisation would only lengthen the build.
target_compile_options(termos_language PRIVATE -O1)
