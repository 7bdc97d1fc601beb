#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/engine_options.h"
#include "core/event_source.h"
#include "core/results.h"
#include "core/symbols.h"
#include "language/scenario.h"

namespace termos {

/// What the input has shown, for telling a misspelt name from a rule that holds.
struct SeenNames {
  struct Datum {
    NameId name = NameId::None;
    std::bitset<8> valueKinds;  ///< By Value::Kind.
  };
  struct Message {
    NameId name = NameId::None;
    EventKind kind = EventKind::Action;
    std::vector<Datum> fields;  ///< Recorded only for the messages that a scenario names.
  };
  std::vector<Message> messages;
  std::vector<Message> tables;  ///< Of `put` events.
  std::vector<Datum> attributes;
  std::vector<NameId> linkLabels;  ///< Of `link` events.
  bool positions = false;
};

struct EngineProgress {
  std::optional<Time> time;  ///< How far time has been handled.
  std::uint64_t events = 0;
  std::uint64_t ignoredEvents = 0;  ///< Sends, receives and actions at nodes that had left.
  std::size_t nodes = 0;            ///< Present now.
  std::size_t openRuns = 0;
  std::size_t timers = 0;  ///< Stored now.
};

/// Checks scenarios against a stream of events. It does no I/O and never reads a clock, and the order of its results
/// depends only on the order of the events.
class Engine {
 public:
  /// Interns the scenarios' names, so it is made before another thread starts interning. Keeps all its references.
  Engine(std::span<const Scenario> scenarios, Symbols& symbols, const EngineOptions& options, ResultSink& sink);
  ~Engine();

  /// Handles the batch's instants, then the timers due up to its promise.
  void handle(const Batch& batch);
  /// Ends the open runs. Input that was cut off never turns them into fails.
  void finish(bool cutOff);

  /// With failFast, once a violation has been raised: further batches are ignored.
  bool halted() const;
  /// The gauge made it drop its work, perhaps within an instant: further batches are ignored, and no run is ended.
  bool abandoned() const;
  /// For each scenario, the first one that has the same configuration sequence, and so shares that work with it.
  std::span<const std::size_t> shardLeaders() const;

  EngineProgress progress() const;
  std::vector<Tally> tallies() const;
  SeenNames seenNames() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace termos
