termos_library(core PUBLIC fmt::fmt absl::flat_hash_map absl::function_ref absl::inlined_vector Threads::Threads)
