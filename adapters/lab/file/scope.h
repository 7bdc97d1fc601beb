#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "campaign/placeholders.h"

namespace termos::lab {

/// The names that placeholders may have, and their values. The first to give a name gives its value.
class Scope {
 public:
  /// Values that are taken as they stand.
  void addTexts(const campaign::Values& texts);
  /// Values that may have placeholders of their own, in which `{here}` is `folder`.
  void addVariables(const campaign::Values& variables, const std::string& folder);

  bool has(const std::string& name) const { return entries_.contains(name); }
  /// Throws Error with the cause, and no place.
  std::string fill(std::string_view pattern) const;

 private:
  struct Entry {
    std::string text;
    std::optional<std::string> folder;  ///< Only a variable has one.
  };

  /// `open` are the variables whose values are being filled in, outermost first.
  std::string fillWithin(std::string_view pattern, const std::vector<std::string>& open) const;
  std::string valueOf(const std::string& name, std::vector<std::string> open) const;

  std::map<std::string, Entry> entries_;
};

/// `hello` for `hello_ms`, and any other name as it is.
std::string withoutUnit(const std::string& placeholder);

}  // namespace termos::lab
