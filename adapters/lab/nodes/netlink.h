#pragma once

// Netlink is the kind of socket through which Linux shows and changes addresses, neighbours and routes. A socket
// belongs to the network namespace in which it was made, whichever process holds it later.

#include <linux/rtnetlink.h>
#include <termos/ip_address.h>

#include <functional>
#include <string>

#include "lab/nodes/descriptor.h"

namespace termos::lab {

/// `groups` are the RTMGRP_ kinds of news that it hears.
Descriptor openNetlink(unsigned groups = 0);

std::uint8_t familyOf(IpAddress::Version version);

class NetlinkRequest {
 public:
  /// `body` is the struct that this type of message begins with.
  template <typename Body>
  NetlinkRequest(std::uint16_t type, int flags, const Body& body) : type_(type), flags_(flags) {
    append(&body, sizeof body);
  }

  NetlinkRequest& with(std::uint16_t attribute, const void* bytes, std::size_t size);
  NetlinkRequest& with(std::uint16_t attribute, const IpAddress& address) {
    return with(attribute, address.bytes().data(), IpAddress::sizeOf(address.version()));
  }

  /// Calls `take` for each message of the answer. Gives 0, or -1 with errno set.
  int ask(int socket, const std::function<void(const nlmsghdr&)>& take = {}) const;

 private:
  void append(const void* bytes, std::size_t size);

  std::uint16_t type_;
  int flags_;
  std::string payload_;
};

}  // namespace termos::lab
