find_package(PkgConfig REQUIRED)
pkg_check_modules(Compression REQUIRED IMPORTED_TARGET libzstd liblz4 libdeflate)

# libdeflate is here for its CRC-32, which is several times faster than zlib's.
termos_library(recording PUBLIC termos_core termos_stream
               PRIVATE termos_io termos_state termos_wire PkgConfig::Compression)
set_source_files_properties(run_message.cpp mcap_writer.cpp PROPERTIES
                            COMPILE_DEFINITIONS TERMOS_WRITER="termos ${PROJECT_VERSION}")
