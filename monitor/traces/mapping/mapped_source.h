#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "io/text.h"
#include "traces/mapping/event_maker.h"
#include "traces/mapping/presence.h"
#include "traces/mapping/repeats.h"

namespace termos {

/// Of the inputs that no record had, and of constants that were probably meant as inputs.
std::vector<std::string> warningsOfInputs(const Mapping& mapping, const RecordSorter& sorter);

/// What the readers of mapped records share, on top of a LineSource. It is read whole and sorted, unless the mapping
/// says that it is sorted already.
template <typename Base>
class MappedSource : public Base {
 public:
  struct Setup {
    std::shared_ptr<const Mapping> mapping;
    Symbols& symbols;
    char delimiter = ' ';
  };

  template <typename... Arguments>
  explicit MappedSource(Setup setup, Arguments&&... arguments)
      : Base(std::forward<Arguments>(arguments)...),
        mapping_(std::move(setup.mapping)),
        sorter_(*mapping_),
        maker_(*mapping_, setup.symbols, this->options(), setup.delimiter),
        presence_(*mapping_, setup.symbols),
        repeats_(mapping_->repeatsWithin),
        record_(mapping_->inputs.size()),
        stem_(stemOf(this->input().isNamedFile() ? this->input().name() : "trace")) {}

 protected:
  const Mapping& mapping() const { return *mapping_; }

  /// Empty but for the built-in inputs.
  Texts& newRecord(std::string_view text, RecordPlace place) {
    std::ranges::fill(record_, std::string_view());
    place_ = place;
    number_ = std::to_string(place.line);
    record_[kTextInput] = text_ = text;
    record_[kLineInput] = number_;
    record_[kFileInput] = stem_;
    return record_;
  }

  void takeRecord() {
    if (!sorter_.take(record_, place_)) noteUnmatched();
  }

  void noteUnmatched() {
    if (unmatched_.count == 0) {
      firstUnmatched_ = text_.substr(0, 400);
      std::ranges::replace(firstUnmatched_, '\t', ' ');
    }
    unmatched_.note(place_.line);
  }

  /// After the last record, which is called a `noun`.
  void endRecords(std::string_view noun) {
    makeEvents();
    if (unmatched_.count > 0) {
      this->warn(fmt::format("{} matched nothing in the mapping; the first is {} {}: {}",
                             counted(unmatched_.count, noun), noun, unmatched_.first,
                             shortened(printable(firstUnmatched_), 100)));
    }
    for (const std::string& warning : maker_.warnings()) this->warn(warning);
    for (const std::string& warning : presence_.warnings(this->options().oneOfSeveral)) this->warn(warning);
    for (const std::string& warning : warningsOfInputs(*mapping_, sorter_)) this->warn(warning);
  }

  virtual bool streams() const { return mapping_->sorted; }
  /// The events that were just made, in the order of their records.
  virtual void adjust(std::vector<PlacedEvent>& /*events*/) {}
  [[noreturn]] virtual void failAt(RecordPlace place, std::string_view why) const { this->fail(place.line, why); }
  Repeats& repeats() { return repeats_; }

 private:
  void endPiece() final {
    if (!streams()) return;
    makeEvents();
    while (addKept()) {
    }
  }

  void makeEvents() {
    made_.reset();
    added_ = 0;
    try {
      events_ = maker_.make(sorter_.taken(), made_);
    } catch (const RecordError& error) {
      failAt(error.place, error.what());
    }
    sorter_.forgetTaken();
    adjust(events_);
    for (std::size_t i = 0; streams() && i < events_.size(); ++i) {
      const Time before = std::exchange(reached_, events_[i].event.time);
      if (reached_ >= before) continue;
      failAt(events_[i].place, fmt::format("time goes back, from {} to {}, though the mapping says sorted = true",
                                           formatSeconds(before), formatSeconds(reached_)));
    }
    if (!streams()) std::ranges::stable_sort(events_, {}, [](const PlacedEvent& placed) { return placed.event.time; });
    presence_.announce(events_, streams());
  }

  bool addKept() final {
    if (added_ == events_.size()) return false;
    const PlacedEvent& placed = events_[added_++];
    if (!repeats_.isRepeat(placed.event, placed.place.file)) this->add(copyOf(placed.event, this->arena()));
    return true;
  }

  std::optional<double> shareAdded() const final {
    return events_.empty() ? 1 : static_cast<double>(added_) / static_cast<double>(events_.size());
  }

  std::shared_ptr<const Mapping> mapping_;
  RecordSorter sorter_;
  EventMaker maker_;
  Presence presence_;
  Repeats repeats_;
  Texts record_;
  RecordPlace place_;
  std::string_view text_;
  std::string number_;
  std::string stem_;
  SkippedLines unmatched_;
  std::string firstUnmatched_;
  Arena made_;
  std::vector<PlacedEvent> events_;
  std::size_t added_ = 0;
  Time reached_ = kBeforeAll;
};

}  // namespace termos
