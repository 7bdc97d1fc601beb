#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace termos::reference {

/// Uses none of the standard distributions, so that a seed means the same with every library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  int between(int least, int most) { return least + static_cast<int>(index(most - least + 1)); }
  std::size_t index(std::size_t count) { return engine_() % count; }
  bool percent(int chance) { return between(0, 99) < chance; }

  template <typename Range>
  auto pick(const Range& choices) {
    return *std::next(std::begin(choices), static_cast<std::ptrdiff_t>(index(std::size(choices))));
  }
  template <typename T>
  T oneOf(std::initializer_list<T> choices) {
    return pick(choices);
  }
  std::string word(std::initializer_list<const char*> choices) { return pick(choices); }

  template <typename T>
  std::vector<T> shuffled(std::vector<T> items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[index(left)]);
    return items;
  }

 private:
  std::mt19937_64 engine_;
};

/// Unlike a chain of `+`, a braced list is evaluated left to right by every compiler.
inline std::string concat(std::initializer_list<std::string> parts) {
  std::string text;
  for (const std::string& part : parts) text += part;
  return text;
}

template <typename Range>
std::string commaSeparated(const Range& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
  return text;
}

}  // namespace termos::reference
