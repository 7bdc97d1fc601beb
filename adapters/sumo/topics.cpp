#include "topics.h"

#include <algorithm>
#include <array>
#include <sstream>
#include <stdexcept>

namespace termos::sumo {
namespace {

/// In the order of Topic.
constexpr std::array<std::string_view, 10> kNames{"edge",      "speed_limit", "leader",   "signal",    "stop",
                                                  "stop_line", "lane_change", "conflict", "collision", "teleport"};

}  // namespace

void Topics::add(const std::string& list) {
  std::string spaced = list;
  std::replace(spaced.begin(), spaced.end(), ',', ' ');
  std::istringstream words(spaced);
  for (std::string word; words >> word;) {
    const auto* const found = std::find(kNames.begin(), kNames.end(), word);
    if (word == "all") {
      chosen_.set();
    } else if (found != kNames.end()) {
      chosen_.set(static_cast<std::size_t>(found - kNames.begin()));
    } else {
      throw std::runtime_error("SUMO has no topic '" + word + "' to publish. Choose from " + choices());
    }
  }
}

bool Topics::hasAny(std::initializer_list<Topic> topics) const {
  return std::any_of(topics.begin(), topics.end(), [&](Topic topic) { return has(topic); });
}

std::vector<std::string_view> Topics::names() const {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    if (chosen_.test(i)) names.push_back(kNames.at(i));
  }
  return names;
}

std::string Topics::choices() {
  std::string text;
  for (const std::string_view name : kNames) text.append(name).append(", ");
  return text + "or all";
}

}  // namespace termos::sumo
