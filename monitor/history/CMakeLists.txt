termos_library(history PUBLIC termos_state termos_engine PRIVATE termos_report Threads::Threads)
