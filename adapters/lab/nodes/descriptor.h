#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include "core/error.h"

namespace termos::lab {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int operator*() const { return number_; }

 private:
  int number_ = -1;
};

inline std::string lastError() { return std::generic_category().message(errno); }

/// Gives the result of a system call back, or throws Error: "cannot `what`: …".
template <typename Result>
Result must(Result result, std::string_view what) {
  if (result >= 0) return result;
  const std::string why = lastError();
  throw Error("cannot " + std::string(what) + ": " + why);
}

}  // namespace termos::lab
