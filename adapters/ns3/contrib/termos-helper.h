#pragma once

// What "ns3/termos-module.h" includes.

#include <termos/ns3.h>
