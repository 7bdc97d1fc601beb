#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace termos {

/// Which node an address or another name stands for.
struct NodeNames {
  std::map<std::string, std::string, std::less<>> table;
  /// The first group of each is the id. One that is named `hex` is a number in base 16.
  std::vector<std::shared_ptr<const re2::RE2>> patterns;
  bool linkAddresses = false;  ///< An IPv6 address stands for the link address that it was made from.
  std::optional<std::vector<std::string>> broadcast;  ///< In place of the usual words and addresses.

  /// The text itself, if nothing is known of it.
  std::string idOf(std::string_view text) const;
  /// Whether a peer that is written so is no single node.
  bool isBroadcast(std::string_view text) const;
};

}  // namespace termos
