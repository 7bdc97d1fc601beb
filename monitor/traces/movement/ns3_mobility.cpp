// MobilityHelper::EnableAscii writes a line at each change of course:
//   now=+2.89083e+10ns node=9 pos=208.510:617.886:0.000 vel=-4.980:-2.216:0.000

#include <algorithm>
#include <map>

#include "traces/formats.h"
#include "traces/movement/movement_source.h"
#include "traces/parsing/dates.h"

namespace termos {
namespace {

Time timeOf(std::string_view text) {
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const std::optional<Duration> unit = parseTimeUnit(text.substr(digits));
  const std::optional<Time> time = unit ? parseTime(text.substr(0, digits), *unit) : std::nullopt;
  if (!time) refuseText("now=", text, "a time with its unit, such as +1.5e+09ns");
  return *time;
}

Position vectorOf(std::string_view what, std::string_view text) {
  const Texts parts = wordsOf(text, ":");
  if (parts.size() != 3) refuseText(what, text, "X:Y:Z");
  return {numberOf(what, parts[0]), numberOf(what, parts[1]), numberOf(what, parts[2])};
}

class Ns3MobilityReader final : public MovementSource {
 public:
  using MovementSource::MovementSource;

 private:
  void readLine(std::string_view line) override {
    if (isComment(line)) return;
    splitWords(line, words_);
    const Time time = timeOf(valueOf("now="));
    const NodeId node = symbols().internNode(Value::integer(integerOf("node=", valueOf("node="))));
    const Position place = vectorOf("pos=", valueOf("pos="));
    legs_[node].push_back(Leg::drifting(time, place, vectorOf("vel=", valueOf("vel="))));
  }

  std::string_view valueOf(std::string_view key) const {
    const auto word = std::ranges::find_if(words_, [&](std::string_view text) { return text.starts_with(key); });
    return word == words_.end() ? std::string_view() : word->substr(key.size());
  }

  void addLegs() override {
    for (auto& [node, legs] : legs_) {
      std::ranges::stable_sort(legs, {}, &Leg::start);
      addTrack(node, std::exchange(legs, {}));
    }
  }

  Texts words_;
  std::map<NodeId, std::vector<Leg>> legs_;
};

}  // namespace

bool looksLikeNs3Mobility(std::string_view head, const TraceOptions& /*options*/) {
  const std::vector<Texts> rows = firstRows(head);
  return !rows.empty() && rows.front().front().starts_with("now=");
}

std::unique_ptr<EventSource> readNs3Mobility(std::unique_ptr<Input> input, Symbols& symbols,
                                             const TraceOptions& options) {
  return std::make_unique<Ns3MobilityReader>(std::move(input), symbols, options);
}

}  // namespace termos
