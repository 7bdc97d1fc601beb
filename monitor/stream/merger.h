#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "core/ending.h"

namespace termos {

/// Merges lanes of events by time. It never waits: its owner adds what arrives and takes what is complete.
class Merger {
 public:
  /// A source has ended early if another goes on for longer than this.
  static constexpr Duration kEarlyMargin = kSecond;

  explicit Merger(bool untilFirstEnd) : untilFirstEnd_(untilFirstEnd) {}

  /// Returns the lane's number. Within an instant, lanes come in the order of adding or, after orderByName, of names.
  std::size_t addLane(std::string name);
  void orderByName();

  /// Takes the contents of `piece`, whose last instant may be unfinished. `weight` counts towards held().
  void add(std::size_t lane, Batch& piece, std::size_t weight = 0);
  /// Time never passes the promise of a lane that is cut off.
  void close(std::size_t lane, bool cutOff);

  /// False if no further time is complete.
  bool take(Batch& batch);
  bool finished() const;
  /// Whether the merge was cut off, and a warning if a lane ended early. The owner adds the lanes' own doubts.
  Ending ending() const;

  Time promise(std::size_t lane) const { return lanes_[lane].promise; }
  std::size_t held(std::size_t lane) const { return lanes_[lane].weight; }
  bool isOpen(std::size_t lane) const { return lanes_[lane].state == State::Open; }
  /// The promise of the open lane that is furthest behind.
  Time lastOpenPromise() const;

  /// Time stays at a lane's end until it is known whether that end is early, so that every later verdict is marked.
  /// An owner whose lanes are slow stops that, rather than delay alerts.
  bool awaitsEarlyEnd() const { return plan().awaitsEarlyEnd; }
  void stopAwaitingEarlyEnd() { patient_ = false; }

 private:
  enum class State : std::uint8_t { Open, Ended, CutOff };
  struct Piece {
    Batch batch;
    std::size_t weight = 0;
    std::size_t taken = 0;
    std::uint64_t sharedWith = 0;  ///< The last batch that was given its storage.
  };
  struct Lane {
    std::string name;
    State state = State::Open;
    std::deque<Piece> pieces;
    Time promise = kBeforeAll;
    Time lastEvent = kBeforeAll;
    std::size_t weight = 0;
  };
  struct Plan {
    Time horizon = kBeforeAll;  ///< How far the next batch may go.
    bool marksEarlyEnd = false;
    bool awaitsEarlyEnd = false;
  };
  struct Turn {
    Lane* lane = nullptr;
    Time from = kAfterAll;
    Time to = kAfterAll;  ///< Its events up to this time precede those of all other lanes.
  };

  Plan plan() const;
  Turn nextTurn(Time horizon);
  /// Says whether it moved a whole piece, without copying.
  bool takeTurn(const Turn& turn, Batch& batch);
  void noteEnd(const EarlyEnd& end);
  bool stoppedAtFirstEnd() const { return untilFirstEnd_ && firstEnd_ && firstEnd_->time <= delivered_; }
  bool stoppedAtCut() const;
  Time furthestPromise() const;

  bool untilFirstEnd_;
  std::deque<Lane> lanes_;
  std::vector<Lane*> order_;
  std::vector<std::vector<Event>> spare_;
  Time delivered_ = kBeforeAll;
  std::uint64_t batches_ = 0;
  std::optional<EarlyEnd> firstEnd_;
  bool marked_ = false;
  bool patient_ = true;
};

}  // namespace termos
