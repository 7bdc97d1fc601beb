#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace termos::sumo {

/// What can be published beyond SUMO's FCD output. Each has its cost, so each is asked for by its name.
enum class Topic : std::uint8_t {
  Edge,
  SpeedLimit,
  Leader,
  Signal,
  Stop,
  StopLine,
  LaneChange,
  Conflict,
  Collision,
  Teleport
};

class Topics {
 public:
  /// Adds the topics of a list such as "leader,signal", or "all". Throws std::runtime_error for an unknown name.
  void add(const std::string& list);
  void remove(Topic topic) { chosen_.reset(static_cast<std::size_t>(topic)); }

  bool has(Topic topic) const { return chosen_.test(static_cast<std::size_t>(topic)); }
  bool hasAny(std::initializer_list<Topic> topics) const;
  bool empty() const { return chosen_.none(); }
  std::vector<std::string_view> names() const;

  /// The names of all topics, for a message.
  static std::string choices();

 private:
  std::bitset<static_cast<std::size_t>(Topic::Teleport) + 1> chosen_;
};

}  // namespace termos::sumo
