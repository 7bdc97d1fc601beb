#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lab/nodes/descriptor.h"

namespace termos::lab {

/// What the lab's processes say to each other.
struct Letter {
  enum class Kind : std::uint8_t {
    Ready,    ///< From the nursery, or from a node, with its descriptors.
    Failed,   ///< With the cause.
    NewNode,  ///< To the nursery, with the node's end of a channel.
    File,     ///< With a name and a text.
    Setup,    ///< These three have a name for messages, and then a command.
    Daemon,
    Task,
    Build,  ///< The last about a new node, with its number and its address.
    Go,
    Pause,
    Resume,
    Started,  ///< From a node, with a command's name and the descriptors of its output and errors.
    SetUp,    ///< From a node: its setup has ended.
  };

  Kind kind = Kind::Ready;
  std::vector<std::string> words;
  std::vector<Descriptor> descriptors;
};

/// One end of a connection between two of the lab's processes. Each notices when the other is gone, however it died.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}
  static std::pair<Channel, Channel> pair();

  int descriptor() const { return *socket_; }
  /// Does nothing if the other end is gone. Throws Error if the letter is too large.
  void send(Letter::Kind kind, const std::vector<std::string>& words = {},
            const std::vector<int>& descriptors = {}) const;
  /// Waits for one. Nothing if the other end is gone.
  std::optional<Letter> receive() const;

 private:
  Descriptor socket_;
};

}  // namespace termos::lab
