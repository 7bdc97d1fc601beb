#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <stdexcept>
#include <string_view>

#include "io/text.h"

namespace termos::lab {

/// The lab could not do what its file says, so the run ends here and is not to be trusted: exit status 3.
class Untrusted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One line on standard error.
inline void tell(std::string_view text) {
  std::fputs(fmt::format("termos-lab: {}\n", printable(text)).c_str(), stderr);
}
inline void warn(std::string_view text) { tell(fmt::format("warning: {}", text)); }

}  // namespace termos::lab
