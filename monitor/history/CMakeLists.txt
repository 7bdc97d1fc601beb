termos_library(history PUBLIC termos_recording termos_engine PRIVATE termos_report Threads::Threads)
