termos_library(evaluation PUBLIC termos_plan termos_state absl::function_ref absl::flat_hash_set)
termos_inner_loop(evaluation)
