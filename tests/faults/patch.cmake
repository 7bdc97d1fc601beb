# Writes SOURCE to COPY with FROM replaced by TO.
file(READ ${SOURCE} text)
string(FIND "${text}" "${FROM}" first)
string(FIND "${text}" "${FROM}" last REVERSE)
if(first EQUAL -1 OR NOT first EQUAL last)
  message(FATAL_ERROR "${SOURCE} must hold `${FROM}` exactly once. Bring tests/faults/CMakeLists.txt up to date.")
endif()
string(REPLACE "${FROM}" "${TO}" text "${text}")
file(WRITE ${COPY} "${text}")
