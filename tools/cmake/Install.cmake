# What `cmake --install` and the Debian package hold besides the programs.
include(CMakePackageConfigHelpers)

set(staging ${PROJECT_BINARY_DIR}/install)
set(templates ${CMAKE_CURRENT_LIST_DIR}/templates)

# Each library is an export of its own, so that a user of the client needs neither simulator.
foreach(library client protocols ns3 sumo platform)
  if(TARGET termos_${library})
    set_target_properties(termos_${library} PROPERTIES EXPORT_NAME ${library} POSITION_INDEPENDENT_CODE ON)
    install(TARGETS termos_${library} EXPORT termos-${library} ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
    install(EXPORT termos-${library} NAMESPACE termos:: DESTINATION lib/cmake/termos)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/adapters/${library}/termos DESTINATION include FILES_MATCHING PATTERN *.h)
  endif()
endforeach()
write_basic_package_version_file(${staging}/termos-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${templates}/termos-config.cmake ${staging}/termos-config-version.cmake DESTINATION lib/cmake/termos)

configure_file(${templates}/termos.pc.in ${staging}/termos.pc @ONLY)
install(FILES ${staging}/termos.pc DESTINATION lib/pkgconfig)
if(TARGET termos_ns3)
  configure_file(${templates}/termos-ns3.pc.in ${staging}/termos-ns3.pc @ONLY)
  install(FILES ${staging}/termos-ns3.pc DESTINATION lib/pkgconfig)
endif()

install(FILES ${PROJECT_BINARY_DIR}/share/termos.1 DESTINATION share/man/man1)
install(FILES ${PROJECT_BINARY_DIR}/share/termos.bash DESTINATION share/bash-completion/completions RENAME termos)
install(FILES ${PROJECT_SOURCE_DIR}/grammar/termos.tmLanguage.json ${PROJECT_SOURCE_DIR}/tools/editors/termos.lua
  DESTINATION share/termos)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/schemas DESTINATION share/termos)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/termos)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/termos)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The termos project" CACHE STRING "The package's Maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "streaming monitor for tests of mobile systems")
set(CPACK_PACKAGE_DESCRIPTION "Checks simulations of ad-hoc networks, V2X and swarms against TERMOS scenarios.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "babeld, bird2, faketime, frr, libzmq3-dev, libns3-dev, pkg-config, slurm-client, tshark")
set(CPACK_DEBIAN_PACKAGE_DEPENDS libpcap0.8)  # It is loaded only when a capture is read.
if(TARGET termos_sumo)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", sumo")  # Its libraries declare no package.
endif()
include(CPack)
