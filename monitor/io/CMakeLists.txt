find_package(ZLIB REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

termos_library(io PUBLIC termos_core PRIVATE ZLIB::ZLIB ${UTF8PROC_LIBRARY})
