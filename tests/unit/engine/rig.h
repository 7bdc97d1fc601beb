#pragma once

#include <string>
#include <utility>
#include <vector>

#include "engine/engine.h"
#include "language/load.h"

namespace termos {

/// An engine to feed by hand, with integer nodes and whole seconds.
class Rig : private ResultSink {
 public:
  using Fields = std::vector<std::pair<std::string, int>>;

  explicit Rig(std::string text, const EngineOptions& options = {})
      : scenarios_(loadScenarioText(std::move(text))), engine(scenarios_, symbols_, options, *this) {}

  Rig& node(int node, const Fields& attributes = {}) { return add(EventKind::Node, node, -1, "", attributes); }
  Rig& leave(int node) { return add(EventKind::Leave, node, -1, "", {}); }
  Rig& link(int a, int b) { return add(EventKind::Link, a, b, "link", {}); }
  Rig& unlink(int a, int b) { return add(EventKind::Unlink, a, b, "", {}); }
  Rig& does(int node, const std::string& name, const Fields& fields = {}) {
    return add(EventKind::Action, node, -1, name, fields);
  }
  Rig& crowd(int count) {
    for (int id = 0; id < count; ++id) node(id);
    return *this;
  }

  /// The events gathered since the last instant are the one at `second`.
  void endInstant(int second) {
    batch_.promise = second * kSecond;
    for (; timed_ < batch_.events.size(); ++timed_) batch_.events[timed_].time = batch_.promise;
  }

  /// The same, and hands the batch over.
  void at(int second) {
    endInstant(second);
    engine.handle(batch_);
    batch_.clear();
    timed_ = 0;
  }

  Tally tally(std::size_t scenario = 0) const { return engine.tallies()[scenario]; }
  std::uint64_t count(Outcome outcome, std::size_t scenario = 0) const {
    return tally(scenario).outcomes[indexOf(outcome)];
  }

 private:
  void raise(const Verdict& verdict) override { verdicts.push_back(verdict); }

  Rig& add(EventKind kind, int node, int peer, const std::string& name, const Fields& fields) {
    auto kept = std::make_shared<std::vector<Field>>();
    for (const auto& [field, value] : fields) kept->push_back({symbols_.internName(field), Value::integer(value)});
    batch_.events.push_back({.kind = kind,
                             .node = symbols_.internNode(Value::integer(node)),
                             .peer = peer < 0 ? NodeId::None : symbols_.internNode(Value::integer(peer)),
                             .name = name.empty() ? NameId::None : symbols_.internName(name),
                             .fields = *kept});
    batch_.storage.push_back(std::move(kept));
    return *this;
  }

  Symbols symbols_;
  std::vector<Scenario> scenarios_;
  Batch batch_;
  std::size_t timed_ = 0;

 public:
  Engine engine;
  std::vector<Verdict> verdicts;
};

}  // namespace termos
