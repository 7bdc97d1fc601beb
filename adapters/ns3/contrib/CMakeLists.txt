# An installation holds the parts of the checkout that make the module, in the same layout.
set(module share/termos/ns3-contrib/termos)
install(FILES ${PROJECT_SOURCE_DIR}/CMakeLists.txt DESTINATION ${module})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/schemas DESTINATION ${module} FILES_MATCHING PATTERN *.fbs)
foreach(part client protocols ns3)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/adapters/${part} DESTINATION ${module}/adapters)
endforeach()
