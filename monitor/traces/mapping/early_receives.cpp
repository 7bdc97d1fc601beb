// A receive is early if a send that fits it comes later in its instant, and none came before that its node has yet to
// receive. The second condition leaves alone the receive of a message that is forwarded or sent again in that instant.
// To mend an instant, each event is written out after those that it depends on: its node's event before it and, for an
// early receive, the send. So a node's answer stays behind the receive that caused it. Where those demands form a
// circle, a node's own order gives way.

#include "traces/mapping/early_receives.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/ending.h"
#include "io/text.h"

namespace termos {
namespace {

constexpr std::size_t kNoEvent = SIZE_MAX;

/// Of a message between two nodes, either of which may be None.
std::uint64_t keyOfHop(const Event& event, NodeId from, NodeId to) {
  std::uint64_t hash = event.id.hash();
  for (const std::size_t part : {indexOf(event.name), indexOf(from), indexOf(to)}) hash = mixHash(hash, part);
  return hash;
}

/// A send and a receive fit if they share one of these.
std::array<std::uint64_t, 2> hopKeysOf(const Event& event) {
  if (event.kind == EventKind::Send) {
    return {keyOfHop(event, event.node, event.peer), keyOfHop(event, NodeId::None, event.peer)};
  }
  return {keyOfHop(event, event.peer, event.node), keyOfHop(event, event.peer, NodeId::None)};
}

/// When each key was last noted. It forgets the oldest, since a pipe may never end.
class LastSeen {
 public:
  void note(std::uint64_t key, std::uint64_t serial) {
    constexpr std::size_t kKept = 1 << 16;
    if (newer_.size() >= kKept) older_ = std::exchange(newer_, {});
    newer_[key] = serial;
  }

  /// 0 for never.
  std::uint64_t of(std::uint64_t key) const {
    for (const auto* keys : {&newer_, &older_}) {
      if (const auto found = keys->find(key); found != keys->end()) return found->second;
    }
    return 0;
  }

 private:
  absl::flat_hash_map<std::uint64_t, std::uint64_t> newer_;
  absl::flat_hash_map<std::uint64_t, std::uint64_t> older_;
};

/// `sends` has the place of each early receive's send.
void putSendsFirst(std::span<Event> instant, const std::vector<std::size_t>& sends) {
  std::vector<std::size_t> before(instant.size(), kNoEvent);
  absl::flat_hash_map<NodeId, std::size_t> latest;
  for (std::size_t i = 0; i < instant.size(); ++i) {
    if (!isStepEvent(instant[i].kind)) continue;
    before[i] = std::exchange(latest.try_emplace(instant[i].node, kNoEvent).first->second, i);
  }
  enum class Stage : std::uint8_t { Untouched, Waiting, Written };
  std::vector<Stage> stages(instant.size(), Stage::Untouched);
  std::vector<Event> ordered;
  const auto isUntouched = [&](std::size_t i) { return i != kNoEvent && stages[i] == Stage::Untouched; };
  const auto write = [&](std::size_t i) {
    if (i != kNoEvent && std::exchange(stages[i], Stage::Written) != Stage::Written) ordered.push_back(instant[i]);
  };
  std::vector<std::size_t> waiting;
  for (std::size_t first = 0; first < instant.size(); ++first) {
    if (isUntouched(first)) waiting.push_back(first);
    while (!waiting.empty()) {
      const std::size_t i = waiting.back();
      if (isUntouched(i)) stages[i] = Stage::Waiting;
      if (isUntouched(before[i]) || isUntouched(sends[i])) {
        waiting.push_back(isUntouched(before[i]) ? before[i] : sends[i]);
        continue;
      }
      write(sends[i]);
      write(i);
      waiting.pop_back();
    }
  }
  std::ranges::copy(ordered, instant.begin());
}

class EarlyReceives final : public EventSource {
 public:
  EarlyReceives(std::unique_ptr<EventSource> source, bool mends) : source_(std::move(source)), mends_(mends) {}

  bool next(Batch& batch) override {
    if (!source_->next(batch)) return false;
    for (auto first = batch.events.begin(); first != batch.events.end();) {
      const auto end =
          std::find_if(first, batch.events.end(), [&](const Event& event) { return event.time != first->time; });
      takeInstant({first, end});
      first = end;
    }
    return true;
  }

  Ending ending() const override {
    Ending ending = source_->ending();
    if (mends_ || count_ == 0) return ending;
    ending.warnings.emplace_back(remark::TraceFlaw{
        "the merged traces",
        fmt::format("{} came before the send within one instant, first at {} s, and may cause false violations; name "
                    "the trace with the sends first, or delay the one with the receives by --shift TRACE=1e-9",
                    counted(count_, "receive"), formatSeconds(firstTime_))});
    return ending;
  }

  std::optional<double> progress() const override { return source_->progress(); }

 private:
  void takeInstant(std::span<Event> instant) {
    findLaterSends(instant);
    const std::size_t countBefore = count_;
    for (std::size_t i = 0; i < instant.size(); ++i) {
      const Event& event = instant[i];
      if (event.kind == EventKind::Send) {
        for (const std::uint64_t key : hopKeysOf(event)) sent_.note(key, serial_ + i);
      } else if (event.kind == EventKind::Receive) {
        const auto [toIt, toAll] = hopKeysOf(event);
        if (sends_[i] != kNoEvent && std::max(sent_.of(toIt), sent_.of(toAll)) > received_.of(toIt)) {
          sends_[i] = kNoEvent;
        }
        if (sends_[i] != kNoEvent && count_++ == 0) firstTime_ = event.time;
        received_.note(toIt, serial_ + (sends_[i] == kNoEvent ? i : sends_[i]));
      }
    }
    serial_ += instant.size();
    if (mends_ && count_ > countBefore) putSendsFirst(instant, sends_);
  }

  void findLaterSends(std::span<const Event> instant) {
    sends_.assign(instant.size(), kNoEvent);
    absl::flat_hash_map<std::uint64_t, std::size_t> nearest;
    for (std::size_t i = instant.size(); instant.size() > 1 && i-- > 0;) {
      const Event& event = instant[i];
      if (event.kind != EventKind::Send && event.kind != EventKind::Receive) continue;
      for (const std::uint64_t key : hopKeysOf(event)) {
        if (event.kind == EventKind::Send) {
          nearest[key] = i;
        } else if (const auto found = nearest.find(key); found != nearest.end()) {
          const Event& send = instant[found->second];
          if (send.node != event.node || send.peer == event.node) sends_[i] = std::min(sends_[i], found->second);
        }
      }
    }
  }

  std::unique_ptr<EventSource> source_;
  bool mends_;
  std::vector<std::size_t> sends_;  ///< For each receive of the instant, the place of a later send.
  LastSeen sent_;
  LastSeen received_;
  std::uint64_t serial_ = 1;  ///< Of the instant's first event.
  std::size_t count_ = 0;
  Time firstTime_ = 0;
};

}  // namespace

std::unique_ptr<EventSource> withSendsFirst(std::unique_ptr<EventSource> source) {
  return std::make_unique<EarlyReceives>(std::move(source), true);
}

std::unique_ptr<EventSource> warningOfEarlyReceives(std::unique_ptr<EventSource> source) {
  return std::make_unique<EarlyReceives>(std::move(source), false);
}

}  // namespace termos
