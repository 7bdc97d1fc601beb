// The ONE simulator's ExternalMovement: a line "minTime maxTime minX maxX minY maxY [minZ maxZ]", then "t id x y [z]".

#include <algorithm>
#include <map>

#include "traces/formats.h"
#include "traces/movement/movement_source.h"

namespace termos {
namespace {

bool isBounds(const Texts& words) {
  if ((words.size() != 6 && words.size() != 8) || !std::ranges::all_of(words, isNumber)) return false;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    if (parseNumber(words[i]) > parseNumber(words[i + 1])) return false;
  }
  return true;
}

bool isRow(const Texts& words) { return words.size() == 4 || words.size() == 5; }

class OneMovementReader final : public MovementSource {
 public:
  using MovementSource::MovementSource;

 private:
  void readLine(std::string_view line) override {
    if (isComment(line)) return;
    splitWords(line, words_);
    if (waypoints_.empty() && isBounds(words_)) return;
    if (!isRow(words_)) refuseText("a line", line, "TIME ID X Y");
    const Waypoint waypoint{
        secondsOf("the time", words_[0]),
        {numberOf("x", words_[2]), numberOf("y", words_[3]), words_.size() > 4 ? numberOf("z", words_[4]) : 0}};
    waypoints_[symbols().internNode(textOf("the id", words_[1]))].push_back(waypoint);
  }

  void addLegs() override {
    for (auto& [node, waypoints] : waypoints_) {
      std::ranges::stable_sort(waypoints, {}, &Waypoint::time);
      addWaypoints(node, std::exchange(waypoints, {}));
    }
  }

  Texts words_;
  std::map<NodeId, std::vector<Waypoint>> waypoints_;
};

}  // namespace

bool looksLikeOneMovement(std::string_view head, const TraceOptions& /*options*/) {
  const std::vector<Texts> rows = firstRows(head);
  return rows.size() > 1 && isBounds(rows[0]) && isRow(rows[1]);
}

std::unique_ptr<EventSource> readOneMovement(std::unique_ptr<Input> input, Symbols& symbols,
                                             const TraceOptions& options) {
  return std::make_unique<OneMovementReader>(std::move(input), symbols, options);
}

}  // namespace termos
