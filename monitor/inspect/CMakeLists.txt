termos_library(inspect PUBLIC termos_session PRIVATE absl::strings)
