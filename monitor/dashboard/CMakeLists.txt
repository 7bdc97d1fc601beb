find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
find_package(ZLIB REQUIRED)
find_program(ESBUILD esbuild REQUIRED)

file(GLOB page CONFIGURE_DEPENDS page/*.ts page/*.css page/*.html)
add_custom_command(OUTPUT assets.cpp
  COMMAND ${ESBUILD} ${CMAKE_CURRENT_SOURCE_DIR}/page/main.ts ${CMAKE_CURRENT_SOURCE_DIR}/page/style.css
          --bundle --minify --target=es2020 --log-level=warning --outdir=bundle
  COMMAND ${CMAKE_COMMAND} -DBODY=${CMAKE_CURRENT_SOURCE_DIR}/page/body.html -P ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake
  DEPENDS ${page} Embed.cmake
  COMMENT "Bundling the dashboard's page")

termos_library(dashboard PUBLIC termos_history termos_report termos_stream
  PRIVATE termos_draw absl::strings PkgConfig::httplib ZLIB::ZLIB)
target_sources(termos_dashboard PRIVATE assets.cpp)
