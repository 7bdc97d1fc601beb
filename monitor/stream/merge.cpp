#include "stream/merge.h"

#include <utility>

#include "stream/merger.h"

namespace termos {
namespace {

class MergedSources final : public EventSource {
 public:
  MergedSources(std::vector<NamedSource> sources, bool untilFirstEnd)
      : sources_(std::move(sources)), endings_(sources_.size()), merger_(untilFirstEnd) {
    for (const NamedSource& source : sources_) merger_.addLane(source.name);
  }

  bool next(Batch& batch) override {
    while (!merger_.take(batch)) {
      if (merger_.finished()) return false;
      if (readLastSource()) continue;
      if (merger_.awaitsEarlyEnd()) merger_.stopAwaitingEarlyEnd();
      batch.clear();
      batch.promise = promise_;
      return true;
    }
    promise_ = batch.promise;
    return true;
  }

  Ending ending() const override {
    Ending all = merger_.ending();
    for (const Ending& ending : endings_) {
      all.doubts.insert(all.doubts.end(), ending.doubts.begin(), ending.doubts.end());
      all.warnings.insert(all.warnings.end(), ending.warnings.begin(), ending.warnings.end());
    }
    return all;
  }

  std::optional<double> progress() const override {
    double sum = 0;
    for (const NamedSource& source : sources_) {
      const std::optional<double> share = source.events->progress();
      if (!share) return std::nullopt;
      sum += *share;
    }
    return sum / static_cast<double>(sources_.size());
  }

 private:
  /// Reads from the source that is furthest behind. False if that source had nothing new.
  bool readLastSource() {
    std::size_t lane = 0;
    for (const Time last = merger_.lastOpenPromise(); !merger_.isOpen(lane) || merger_.promise(lane) != last;) ++lane;
    EventSource& source = *sources_[lane].events;
    if (!source.next(piece_)) {
      endings_[lane] = source.ending();
      merger_.close(lane, endings_[lane].cutOff);
      piece_ = {};
      return true;
    }
    const bool advanced = piece_.promise > merger_.promise(lane);
    merger_.add(lane, piece_);
    piece_.promise = kBeforeAll;  // A source that waits need not set it.
    return advanced;
  }

  std::vector<NamedSource> sources_;
  std::vector<Ending> endings_;
  Merger merger_;
  Batch piece_;
  Time promise_ = kBeforeAll;
};

}  // namespace

std::unique_ptr<EventSource> mergeByTime(std::vector<NamedSource> sources, bool untilFirstEnd) {
  // --until-first-end needs the merger even for one source: a recording says where the first of its own sources ended.
  if (sources.size() == 1 && !untilFirstEnd) return std::move(sources.front().events);
  return std::make_unique<MergedSources>(std::move(sources), untilFirstEnd);
}

}  // namespace termos
