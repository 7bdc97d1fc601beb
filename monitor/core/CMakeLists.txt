termos_library(core PUBLIC fmt::fmt absl::flat_hash_map absl::inlined_vector)
