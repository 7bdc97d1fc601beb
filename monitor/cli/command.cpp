#include "cli/command.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "core/error.h"

namespace termos {
namespace {

template <typename Number>
Number positive(const Option& option, std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !(number > 0) || !std::isfinite(number)) {
    throw Error(fmt::format("{} takes a {}number above 0, not '{}'", option.names,
                            std::is_integral_v<Number> ? "whole " : "", text));
  }
  return number;
}

}  // namespace

void Option::assign(const std::string& text) const {
  std::visit(
      [&]<typename T>(T* place) {
        if constexpr (std::is_same_v<T, bool>) {
          *place = true;
        } else if constexpr (std::is_same_v<T, std::size_t>) {
          *place = positive<std::size_t>(*this, text);
        } else if constexpr (std::is_constructible_v<T, double> && !std::is_same_v<T, std::vector<std::string>>) {
          *place = positive<double>(*this, text);
        } else if (text.empty()) {
          // Most likely an unset shell variable, and taking it as "not given" would silently drop an output.
          throw Error(fmt::format("{} was given an empty value", names));
        } else if constexpr (std::is_same_v<T, std::string>) {
          *place = text;
        } else {
          place->push_back(text);
        }
      },
      target);
}

std::vector<std::string> Option::values() const {
  using Texts = std::vector<std::string>;
  return std::visit(
      []<typename T>(const T* place) -> Texts {
        if constexpr (std::is_same_v<T, bool>) {
          return Texts(*place ? 1 : 0);
        } else if constexpr (std::is_same_v<T, Texts>) {
          return *place;
        } else if (*place == T()) {
          return {};
        } else if constexpr (std::is_same_v<T, std::optional<double>>) {
          return {fmt::format("{}", place->value_or(0))};
        } else {
          return {fmt::format("{}", *place)};
        }
      },
      target);
}

std::vector<Option> grouped(const std::string& heading, std::vector<Option> options) {
  for (Option& option : options) option.group = heading;
  return options;
}

}  // namespace termos
