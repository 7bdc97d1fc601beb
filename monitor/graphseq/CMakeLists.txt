termos_library(graphseq PUBLIC termos_evaluation absl::function_ref absl::flat_hash_set)
