find_package(ZLIB REQUIRED)
find_path(RAPIDJSON_HEADERS rapidjson/writer.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

termos_library(io PUBLIC termos_core PRIVATE ZLIB::ZLIB ${UTF8PROC_LIBRARY})
target_include_directories(termos_io SYSTEM PRIVATE ${RAPIDJSON_HEADERS})
