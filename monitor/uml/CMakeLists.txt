find_package(absl REQUIRED)
find_package(pugixml REQUIRED)

termos_library(uml PUBLIC termos_language PRIVATE termos_io absl::strings pugixml::pugixml)
# Models are small and converted once: more optimisation would only lengthen the build.
target_compile_options(termos_uml PRIVATE -O1)

set(profile_file ${PROJECT_SOURCE_DIR}/schemas/termos.profile.uml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profile_file})
file(READ ${profile_file} profile)
file(CONFIGURE OUTPUT profile.cpp @ONLY CONTENT "#include \"uml/profile.h\"
const std::string_view termos::uml::kProfile = R\"profile(@profile@)profile\";
")
target_sources(termos_uml PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/profile.cpp)
