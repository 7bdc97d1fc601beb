// A line is a node, numbered from 0, and lists its waypoints: t x y t x y …, or t x y z … below a line "#3D".

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "traces/formats.h"
#include "traces/movement/movement_source.h"

namespace termos {
namespace {

constexpr std::size_t kFlat = 3;
constexpr std::size_t kSpatial = 4;

/// A line as long as the whole head is cut off anywhere.
bool fits(const std::vector<Texts>& rows, std::size_t width) {
  return std::ranges::all_of(rows, [&](const Texts& words) {
    const bool cut = static_cast<std::size_t>(words.back().end() - words.front().begin()) > kHeadBytes / 2;
    if (!std::ranges::all_of(words, isNumber) || (!cut && words.size() % width != 0)) return false;
    for (std::size_t i = width; i < words.size(); i += width) {
      if (parseNumber(words[i]) < parseNumber(words[i - width])) return false;
    }
    return true;
  });
}

bool isSpatial(std::string_view head) {
  const std::vector<Texts> rows = firstRows(head);
  return trimmed(head).starts_with("#3D") || (!fits(rows, kFlat) && fits(rows, kSpatial));
}

class BonnMotionReader final : public MovementSource {
 public:
  BonnMotionReader(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options, std::size_t width)
      : MovementSource(std::move(input), symbols, options), width_(width) {}

 private:
  void readLine(std::string_view line) override {
    if (isComment(line)) return;
    splitWords(line, words_);
    if (words_.size() % width_ != 0) {
      throw Error(fmt::format("the line has {} numbers, but a waypoint has {}", words_.size(),
                              width_ == kFlat ? "three: t x y" : "four: t x y z"));
    }
    std::vector<Waypoint>& waypoints = nodes_.emplace_back();
    for (std::size_t i = 0; i < words_.size(); i += width_) {
      const Time time = secondsOf("a waypoint's time", words_[i]);
      if (i > 0 && time < waypoints.back().time) {
        throw Error(fmt::format("time goes back, from {} to {}{}", words_[i - width_], words_[i],
                                width_ == kFlat ? "; waypoints with z need --format bonnmotion-3d" : ""));
      }
      waypoints.push_back({time,
                           {numberOf("x", words_[i + 1]), numberOf("y", words_[i + 2]),
                            width_ == kSpatial ? numberOf("z", words_[i + 3]) : 0}});
    }
    begin_ = std::min(begin_, waypoints.front().time);
  }

  /// A node waits at its first waypoint from the beginning, as in BonnMotion and INET.
  void addLegs() override {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      std::vector<Waypoint> waypoints = std::move(nodes_[i]);
      waypoints.insert(waypoints.begin(), {begin_, waypoints.front().place});
      addWaypoints(symbols().internNode(Value::integer(static_cast<std::int64_t>(i))), waypoints);
    }
  }

  std::size_t width_;
  Texts words_;
  std::vector<std::vector<Waypoint>> nodes_;
  Time begin_ = 0;
};

}  // namespace

bool looksLikeBonnMotion(std::string_view head, const TraceOptions& options) {
  const std::vector<Texts> rows = firstRows(head);
  if (rows.empty() || !(fits(rows, kFlat) || fits(rows, kSpatial))) return false;
  if (trimmed(head).starts_with("#3D")) return true;
  // Haggle's contacts are six integers a line. So many nodes would not all have two waypoints, on whole metres.
  constexpr std::size_t kMany = 10;
  const auto sixIntegers = [](const Texts& words) {
    return words.size() == 2 * kFlat &&
           std::ranges::all_of(words, [](std::string_view word) { return parseInteger(word).has_value(); });
  };
  if (rows.size() >= kMany && std::ranges::all_of(rows, sixIntegers) && looksLikeContacts(head, options)) return false;
  // Any table of three or four numbers would pass for nodes that never move. Those begin at 0.
  return std::ranges::any_of(rows, [](const Texts& words) { return words.size() > kSpatial; }) ||
         std::ranges::all_of(rows,
                             [](const Texts& words) { return words.size() == kFlat && parseNumber(words[0]) == 0; });
}

std::unique_ptr<EventSource> readBonnMotion(std::unique_ptr<Input> input, Symbols& symbols,
                                            const TraceOptions& options) {
  const std::size_t width = isSpatial(wholeLinesOf(input->bytes())) ? kSpatial : kFlat;
  return std::make_unique<BonnMotionReader>(std::move(input), symbols, options, width);
}

std::unique_ptr<EventSource> readBonnMotion3d(std::unique_ptr<Input> input, Symbols& symbols,
                                              const TraceOptions& options) {
  return std::make_unique<BonnMotionReader>(std::move(input), symbols, options, kSpatial);
}

}  // namespace termos
