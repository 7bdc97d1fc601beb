#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <initializer_list>
#include <memory>
#include <mutex>

#include "core/arena.h"
#include "core/ending.h"
#include "core/symbols.h"

namespace termos::lab {

using NamedValue = std::pair<std::string_view, Value>;

/// The lab's events, on their way from the hub's thread to the one that publishes them. The hub never waits for that.
class Timeline final : public EventSource {
 public:
  // These are for the hub's thread.

  Symbols& symbols() { return symbols_; }
  /// Of the instant that events are added to.
  Time now() const { return now_; }
  /// Begins a new instant, at `time` or else as soon after it as there is room.
  void beginInstant(Time time);
  void beginNextInstant() { beginInstant(now_); }

  /// What the event points to must be copied or kept by the functions below.
  void add(Event event);
  void action(NodeId node, std::string_view name, std::initializer_list<NamedValue> fields, NodeId peer = NodeId::None);
  /// Missing values are left out.
  std::span<const Field> copy(std::span<const NamedValue> fields);
  Arena& arena();
  void keep(std::shared_ptr<const void> storage) { batch_.storage.push_back(std::move(storage)); }

  /// Hands over what has been added, and promises that nothing more happens up to now(). Throws Untrusted if too much
  /// is waiting.
  void flush();
  /// With a doubt, the run broke off, and what was not flushed is left out.
  void close(std::optional<std::string> doubt);

  // These are for the other thread.

  bool next(Batch& batch) override;
  Ending ending() const override { return ending_; }

 private:
  Symbols symbols_;
  Time now_ = -1;
  Time promised_ = -1;
  bool instantHasSteps_ = false;
  Batch batch_;
  std::shared_ptr<Arena> arena_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Batch> waiting_;
  std::size_t waitingEvents_ = 0;
  bool closed_ = false;
  Ending ending_;
};

}  // namespace termos::lab
