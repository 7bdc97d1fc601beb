# Finds an installed ns-3, and sets what depends on its version: TERMOS_NS3_PREFIX, which comes before a module's name
# in its target, ns3_libraries and ns3_standard.
find_package(ns3 REQUIRED GLOBAL)

if(TARGET ns3::libcore)
  set(TERMOS_NS3_PREFIX ns3::lib)
else()
  set(TERMOS_NS3_PREFIX ns3::)
endif()
set(ns3_libraries core network internet mobility aodv dsdv olsr traffic-control wifi)
list(TRANSFORM ns3_libraries PREPEND ${TERMOS_NS3_PREFIX})

if(ns3_VERSION VERSION_LESS 3.41)
  set(ns3_standard 17)  # some of its headers fail as C++20
elseif(ns3_VERSION VERSION_LESS 3.46)
  set(ns3_standard 20)
else()
  set(ns3_standard 23)
endif()
