#include "lab/nodes/netlink.h"

#include <sys/socket.h>

#include <array>

namespace termos::lab {

Descriptor openNetlink(unsigned groups) {
  Descriptor link(must(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE), "open a netlink socket"));
  const sockaddr_nl address{.nl_family = AF_NETLINK, .nl_groups = groups};
  must(bind(*link, reinterpret_cast<const sockaddr*>(&address), sizeof address), "bind a netlink socket");
  return link;
}

std::uint8_t familyOf(IpAddress::Version version) { return version == IpAddress::Version::V4 ? AF_INET : AF_INET6; }

void NetlinkRequest::append(const void* bytes, std::size_t size) {
  payload_.append(static_cast<const char*>(bytes), size);
  payload_.resize(NLMSG_ALIGN(payload_.size()));
}

NetlinkRequest& NetlinkRequest::with(std::uint16_t attribute, const void* bytes, std::size_t size) {
  const rtattr header{static_cast<std::uint16_t>(RTA_LENGTH(size)), attribute};
  append(&header, sizeof header);
  append(bytes, size);
  return *this;
}

int NetlinkRequest::ask(int socket, const std::function<void(const nlmsghdr&)>& take) const {
  // Every answer so ends with one message: "done" after a list, and otherwise an error number, which may be 0.
  const int ending = (flags_ & NLM_F_DUMP) == NLM_F_DUMP ? 0 : NLM_F_ACK;
  const nlmsghdr header{.nlmsg_len = static_cast<std::uint32_t>(NLMSG_LENGTH(payload_.size())),
                        .nlmsg_type = type_,
                        .nlmsg_flags = static_cast<std::uint16_t>(NLM_F_REQUEST | flags_ | ending)};
  const std::string request = std::string(reinterpret_cast<const char*>(&header), sizeof header) + payload_;
  if (send(socket, request.data(), request.size(), 0) < 0) return -1;
  alignas(nlmsghdr) std::array<char, 1 << 15> answer;
  while (true) {
    ssize_t left = TEMP_FAILURE_RETRY(recv(socket, answer.data(), answer.size(), 0));
    if (left < 0) return -1;
    for (auto* message = reinterpret_cast<nlmsghdr*>(answer.data()); NLMSG_OK(message, left);
         message = NLMSG_NEXT(message, left)) {
      if (message->nlmsg_type == NLMSG_DONE || message->nlmsg_type == NLMSG_ERROR) {
        errno = -*static_cast<const int*>(NLMSG_DATA(message));
        return errno == 0 ? 0 : -1;
      }
      if (take) take(*message);
    }
  }
}

}  // namespace termos::lab
