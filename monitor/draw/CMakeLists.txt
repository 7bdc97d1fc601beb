find_package(PkgConfig REQUIRED)
pkg_check_modules(graphviz REQUIRED IMPORTED_TARGET libgvc)
termos_library(draw PUBLIC termos_plan termos_io PRIVATE PkgConfig::graphviz)
