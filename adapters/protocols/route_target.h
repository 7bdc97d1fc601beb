#pragma once

#include <termos/datagram.h>

#include <optional>
#include <string>

namespace termos {

/// The fields `prefix` and `dst` of a message about a route. A wildcard has neither.
class RouteTarget {
 public:
  RouteTarget(Datagram& datagram, const std::optional<IpPrefix>& prefix) {
    if (!prefix) return;
    text_ = prefix->text();
    if (prefix->isHost()) owner_ = datagram.ownerOf(prefix->address);
  }

  client::Value prefix() const { return text_.empty() ? client::Value() : text_; }
  /// The node that has the address, or else the prefix.
  client::Value destination() const { return owner_.kind() == client::Value::Kind::Missing ? prefix() : owner_; }

 private:
  std::string text_;
  client::Node owner_;
};

}  // namespace termos
