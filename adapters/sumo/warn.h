#pragma once

#include <iostream>
#include <string_view>

namespace termos::sumo {

inline void warn(std::string_view text) { std::cerr << "termos-sumo: warning: " << text << '\n'; }

}  // namespace termos::sumo
