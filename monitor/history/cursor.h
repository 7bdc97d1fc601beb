#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/event_source.h"
#include "core/symbols.h"
#include "state/full_state.h"

namespace termos {

/// A run's input, read again from some point on.
struct Rerun {
  std::unique_ptr<Symbols> symbols;  ///< Null if it uses those of the run itself.
  Batch topology;                    ///< A snapshot of the state before the source's first event.
  std::unique_ptr<EventSource> source;
  bool seeks = false;  ///< Opening it at a later time is quicker than reading on.
};

/// Opens the input at the given time or before it, with symbols of its own. Throws Error.
using Reopen = std::function<Rerun(Time)>;

/// Walks a rerun instant by instant, and knows the state where it stands.
class Cursor {
 public:
  /// Stands at `time`: the events at that time are behind it.
  Cursor(Rerun rerun, Time time);

  /// The next instant, if it is no later than `limit`. Valid until the cursor moves again.
  std::span<const Event> nextInstant(Time limit);
  void advanceTo(Time time);

  Time time() const { return time_; }
  /// Whether its input ended before time().
  bool fellShort() const { return ended_ && promise_ < time_; }
  bool seeks() const { return rerun_.seeks; }
  /// Null if it uses those of the run itself.
  Symbols* symbols() const { return rerun_.symbols.get(); }
  const Symbols& symbolsOr(const Symbols& ofRun) const { return rerun_.symbols ? *rerun_.symbols : ofRun; }
  const FullState& state() const { return state_; }

 private:
  Rerun rerun_;
  FullState state_;
  Batch batch_;
  std::size_t next_ = 0;
  Time time_ = kBeforeAll;
  Time promise_ = kBeforeAll;
  bool ended_ = false;
};

/// Where a cursor must stand so that the events at `time` are still ahead of it.
constexpr Time justBefore(Time time) { return time == kBeforeAll ? time : time - 1; }

}  // namespace termos
