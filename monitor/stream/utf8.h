#pragma once

#include <string_view>

namespace termos {

bool isUtf8(std::string_view text);

}  // namespace termos
