// A letter is one packet: a byte for its kind, and then its words, each ended by a NUL.

#include "lab/nodes/channel.h"

#include <sys/socket.h>

#include <array>
#include <cstring>

namespace termos::lab {
namespace {

constexpr std::size_t kMostDescriptors = 8;

struct alignas(cmsghdr) DescriptorRoom {
  std::array<char, CMSG_SPACE(kMostDescriptors * sizeof(int))> bytes{};
};

}  // namespace

std::pair<Channel, Channel> Channel::pair() {
  std::array<int, 2> ends{};
  must(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "make a pair of sockets");
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

void Channel::send(Letter::Kind kind, const std::vector<std::string>& words,
                   const std::vector<int>& descriptors) const {
  std::string bytes(1, static_cast<char>(kind));
  for (const std::string& word : words) {
    if (word.find('\0') != std::string::npos) throw Error("a node's command or file has a NUL character in it");
    bytes.append(word).push_back('\0');
  }
  iovec part{bytes.data(), bytes.size()};
  DescriptorRoom room;
  msghdr message{.msg_iov = &part, .msg_iovlen = 1};
  if (!descriptors.empty()) {
    const std::size_t size = descriptors.size() * sizeof(int);
    message.msg_control = room.bytes.data();
    message.msg_controllen = CMSG_SPACE(size);
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    header->cmsg_len = CMSG_LEN(size);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(header), descriptors.data(), size);
  }
  if (TEMP_FAILURE_RETRY(sendmsg(*socket_, &message, MSG_NOSIGNAL)) < 0 && errno != EPIPE && errno != ECONNRESET) {
    must(-1, "pass a command or file to a node");
  }
}

std::optional<Letter> Channel::receive() const {
  const ssize_t size = TEMP_FAILURE_RETRY(recv(*socket_, nullptr, 0, MSG_PEEK | MSG_TRUNC));
  if (size <= 0) return std::nullopt;
  std::string bytes(static_cast<std::size_t>(size), '\0');
  iovec part{bytes.data(), bytes.size()};
  DescriptorRoom room;
  msghdr message{
      .msg_iov = &part, .msg_iovlen = 1, .msg_control = room.bytes.data(), .msg_controllen = room.bytes.size()};
  if (recvmsg(*socket_, &message, MSG_CMSG_CLOEXEC) != size) return std::nullopt;

  Letter letter{static_cast<Letter::Kind>(bytes.front())};
  for (std::size_t at = 1; at < bytes.size(); at += letter.words.back().size() + 1)
    letter.words.emplace_back(&bytes[at]);
  if (const cmsghdr* header = CMSG_FIRSTHDR(&message)) {
    std::vector<int> numbers((header->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    std::memcpy(numbers.data(), CMSG_DATA(header), numbers.size() * sizeof(int));
    for (const int number : numbers) letter.descriptors.emplace_back(number);
  }
  if ((message.msg_flags & MSG_CTRUNC) != 0) throw Error("the lab has too many files open; raise `ulimit -Hn`");
  return letter;
}

}  // namespace termos::lab
