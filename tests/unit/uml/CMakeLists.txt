find_package(pugixml REQUIRED)

termos_test(uml termos_uml termos_reference_differential pugixml::pugixml)
add_dependencies(test_uml termos)
