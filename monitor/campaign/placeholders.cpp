#include "campaign/placeholders.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "core/error.h"

namespace termos::campaign {
namespace {

/// The name that the text begins with, between these braces; else nothing.
std::string_view bracedName(std::string_view text, std::string_view open, std::string_view close) {
  if (!text.starts_with(open)) return {};
  const std::size_t end = text.find(close);
  const std::string_view name = text.substr(open.size(), end - open.size());
  return end != std::string_view::npos && isPlaceholderName(name) ? name : std::string_view();
}

std::string substituted(std::string_view rest, const std::function<std::string(const std::string&)>& valueOf) {
  std::string out;
  while (!rest.empty()) {
    if (const std::string_view literal = bracedName(rest, "{{", "}}"); !literal.empty()) {
      out += rest.substr(1, literal.size() + 2);
      rest.remove_prefix(literal.size() + 4);
    } else if (const std::string_view name = bracedName(rest, "{", "}"); !name.empty()) {
      out += valueOf(std::string(name));
      rest.remove_prefix(name.size() + 2);
    } else {
      out += rest.front();
      rest.remove_prefix(1);
    }
  }
  return out;
}

}  // namespace

bool isPlaceholderName(std::string_view name) {
  return !name.empty() && absl::ascii_isalpha(name.front()) &&
         std::ranges::all_of(name, [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '-'; });
}

std::set<std::string> placeholdersIn(std::string_view pattern) {
  std::set<std::string> names;
  substituted(pattern, [&](const std::string& name) { return *names.insert(name).first; });
  return names;
}

std::string filled(std::string_view pattern, const Values& values) {
  return substituted(pattern, [&](const std::string& name) {
    if (!values.contains(name)) throw Error(fmt::format("{}: the campaign has no parameter {}", pattern, name));
    return values.at(name);
  });
}

}  // namespace termos::campaign
