#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/event_source.h"
#include "core/symbols.h"

namespace termos {

/// Writes events by hand, with integer nodes and values and whole seconds: `link(1, 2).does(1, "ask").at(5)`.
class EventScript {
 public:
  using Fields = std::vector<std::pair<std::string, int>>;
  static constexpr int kNoPeer = -1;

  virtual ~EventScript() = default;

  EventScript& node(int node, const Fields& attributes = {}) {
    return add(EventKind::Node, node, kNoPeer, "", attributes);
  }
  EventScript& place(int node, double x, double y = 0) {
    add(EventKind::Position, node, kNoPeer, "", {});
    batch_.events.back().position = {x, y};
    return *this;
  }
  EventScript& leave(int node) { return add(EventKind::Leave, node, kNoPeer, "", {}); }
  EventScript& link(int a, int b, const std::string& label = "link") { return add(EventKind::Link, a, b, label, {}); }
  EventScript& unlink(int a, int b) { return add(EventKind::Unlink, a, b, "", {}); }
  EventScript& does(int node, const std::string& name, const Fields& fields = {}) {
    return add(EventKind::Action, node, kNoPeer, name, fields);
  }
  EventScript& sends(int node, int to, const std::string& name, int id) {
    return add(EventKind::Send, node, to, name, {}).withId(id);
  }
  EventScript& receives(int node, int from, const std::string& name, int id) {
    return add(EventKind::Receive, node, from, name, {}).withId(id);
  }
  EventScript& crowd(int count) {
    for (int id = 0; id < count; ++id) node(id);
    return *this;
  }

  /// The events gathered since the last instant are the one at `second`.
  void endInstant(int second) {
    batch_.promise = second * kSecond;
    for (; timed_ < batch_.events.size(); ++timed_) batch_.events[timed_].time = batch_.promise;
  }

  /// The same, and plays the batch.
  void at(int second) {
    endInstant(second);
    play(batch_);
    batch_.clear();
    timed_ = 0;
  }

  Symbols symbols;

 private:
  virtual void play(const Batch& batch) = 0;

  EventScript& add(EventKind kind, int node, int peer, const std::string& name, const Fields& fields) {
    auto kept = std::make_shared<std::vector<Field>>();
    for (const auto& [field, value] : fields) kept->push_back({symbols.internName(field), Value::integer(value)});
    batch_.events.push_back({.kind = kind,
                             .node = symbols.internNode(Value::integer(node)),
                             .peer = peer == kNoPeer ? NodeId::None : symbols.internNode(Value::integer(peer)),
                             .name = name.empty() ? NameId::None : symbols.internName(name),
                             .fields = *kept});
    batch_.storage.push_back(std::move(kept));
    return *this;
  }
  EventScript& withId(int id) {
    batch_.events.back().id = Value::integer(id);
    return *this;
  }

  Batch batch_;
  std::size_t timed_ = 0;
};

}  // namespace termos
