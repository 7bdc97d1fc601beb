#include "inspect/event_listing.h"

#include <fmt/core.h>

#include <algorithm>

#include "inspect/event_counts.h"
#include "inspect/event_lines.h"
#include "inspect/trace_info.h"
#include "io/json.h"

namespace termos {
namespace {

Rerun openBefore(Time time, const ListingRequest& request) {
  if (time != kBeforeAll && !request.untilFirstEnd && isPlainRecording(request.traces)) {
    return reopener(request.traces, false)(time);
  }
  Rerun rerun{.symbols = std::make_unique<Symbols>()};
  rerun.source = openTraces(request.traces, *rerun.symbols, 1, request.untilFirstEnd);
  return rerun;
}

class Lister {
 public:
  Lister(const ListingRequest& request, OutputFile& out)
      : request_(request),
        out_(out),
        input_(openBefore(request.stateAt.value_or(justBefore(request.from)), request)),
        filter_(request.filters, *input_.symbols),
        counts_(request.countBy, *input_.symbols) {}

  Listing run(const Interrupted& interrupted) {
    const Time last = request_.stateAt.value_or(request_.to);
    if (request_.stateAt) state_.apply(input_.topology.events);
    bool ended = false;
    for (Batch batch; reached_ < last && !interrupted();) {
      ended = !input_.source->next(batch);
      if (ended) break;
      take(batch, last);
    }
    if (request_.stateAt && !interrupted()) write(state_.snapshot(last).events);
    out_.buffer() += counts_.text(request_.json);
    out_.flush();
    Listing listing;
    if (ended) listing.flaws = flawsOfFiles(input_.source->ending());
    if (ended && !first_ && !input_.seeks) listing.flaws.doubts.emplace_back(remark::NoEvents());
    if (interrupted()) listing.flaws.stop(remark::RunInterrupted());
    if (!interrupted()) listing.notes = notes(ended);
    return listing;
  }

 private:
  void take(const Batch& batch, Time last) {
    reached_ = std::max(reached_, batch.promise);
    if (batch.events.empty()) return out_.checkReader();
    if (!first_) first_ = batch.events.front().time;
    std::span<const Event> events(std::ranges::lower_bound(batch.events, request_.from, {}, &Event::time),
                                  std::ranges::upper_bound(batch.events, last, {}, &Event::time));
    if (!request_.stateAt) return write(events);
    while (!events.empty()) {
      const std::span instant(events.begin(), std::ranges::upper_bound(events, events.front().time, {}, &Event::time));
      state_.apply(instant);
      events = events.subspan(instant.size());
    }
  }

  void write(std::span<const Event> events) {
    considered_ += events.size();
    for (const Event& event : events) {
      if (!filter_.passes(event)) continue;
      ++listed_;
      if (!request_.countBy.empty()) {
        counts_.add(event);
        continue;
      }
      if (request_.json) {
        appendJsonEvent(out_.buffer(), event, *input_.symbols);
      } else {
        // The column widens as longer times come, since the listing cannot wait for its end.
        timeWidth_ = std::max(timeWidth_, formatSeconds(event.time).size());
        appendEventLine(out_.buffer(), event, *input_.symbols, timeWidth_);
      }
      out_.buffer() += '\n';
      out_.spill();
    }
    out_.flush();
  }

  std::vector<std::string> notes(bool ended) const {
    const Time wanted = request_.stateAt.value_or(request_.from);
    std::vector<std::string> notes;
    if (considered_ > 0) notes = filter_.valuesNeverMet();
    for (const std::string& key : counts_.keysNeverMet())
      notes.push_back(fmt::format("--count-by {}: none of these events has it", key));
    if (ended && reached_ < wanted && reached_ != kBeforeAll) {
      notes.push_back(fmt::format("the trace ends at {} s", formatSeconds(reached_)));
    } else if (considered_ == 0 && request_.stateAt) {
      notes.emplace_back("no node has appeared by that time");
    } else if (considered_ == 0 && (first_ || input_.seeks)) {
      notes.emplace_back("the trace has no event in that time");
    } else if (listed_ == 0 && considered_ > 0 && notes.empty()) {
      notes.emplace_back("no event fits all the filters at once");
    }
    return notes;
  }

  const ListingRequest& request_;
  OutputFile& out_;
  Rerun input_;
  EventFilter filter_;
  EventCounts counts_;
  FullState state_;
  std::optional<Time> first_;
  Time reached_ = kBeforeAll;
  std::uint64_t considered_ = 0;
  std::uint64_t listed_ = 0;
  std::size_t timeWidth_ = 0;
};

}  // namespace

Listing listEvents(const ListingRequest& request, OutputFile& out, const Interrupted& interrupted) {
  return Lister(request, out).run(interrupted);
}

}  // namespace termos
