#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace termos::lsp {

/// A message from the editor. Its parts are named by JSON pointers, such as "/params/textDocument/uri".
class Message {
 public:
  explicit Message(std::string_view json);

  bool isJson() const { return isJson_; }
  /// Empty if the part is missing, or of another kind.
  std::optional<std::string> text(const std::string& pointer) const;
  std::optional<std::int64_t> integer(const std::string& pointer) const;
  /// 0 if the part is no list.
  std::size_t length(const std::string& pointer) const;
  bool isTrue(const std::string& pointer) const;
  bool has(const std::string& pointer) const;
  /// As JSON. A notification has none.
  std::optional<std::string> id() const;

 private:
  class Reader;
  struct List {
    std::size_t length;
  };
  using Part = std::variant<std::monostate, bool, std::int64_t, std::string, List>;

  template <typename Kind>
  std::optional<Kind> at(const std::string& pointer) const;

  std::map<std::string, Part> parts_;
  bool isJson_ = false;
};

}  // namespace termos::lsp
