#pragma once

#include <stdexcept>

namespace termos {

/// Wrong usage, unreadable input or unwritable output: exit status 2. The message is for the user as it stands, and
/// begins with the file and line where there is one.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace termos
