#pragma once

#include <string>
#include <vector>

namespace termos {

/// Lines for a terminal, from printable cells. The first `textColumns` are set to the left, and the rest to the right.
std::vector<std::string> aligned(const std::vector<std::vector<std::string>>& rows, std::size_t textColumns);

}  // namespace termos
