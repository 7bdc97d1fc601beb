#include <fmt/format.h>

#include "io/process.h"
#include "io/text.h"
#include "report/wording.h"

namespace termos {
namespace {

struct InputWording {
  using Worded = remark::Worded;

  Worded operator()(const Worded& worded) const { return worded; }
  Worded operator()(remark::RunInterrupted /*unused*/) const { return {"the run was interrupted", "interrupted"}; }
  Worded operator()(remark::FailedFast /*unused*/) const {
    return {"--fail-fast stopped the run at the first violation", "fail_fast"};
  }
  Worded operator()(remark::BrokenOffByError /*unused*/) const { return {"an error broke the run off", "broken_off"}; }
  Worded operator()(remark::CutOff /*unused*/) const { return {"the input was cut off", "cut_off"}; }
  Worded operator()(remark::NoEvents /*unused*/) const { return {"the input had no events", "no_events"}; }
  Worded operator()(remark::IgnoredEvents ignored) const {
    return {fmt::format("ignored {} at nodes that had left", counted(ignored.count, "event")), "ignored_events"};
  }

  Worded operator()(const remark::EmptyTrace& trace) const { return {trace.name + " has no events", "empty_trace"}; }
  Worded operator()(const remark::TraceFlaw& flaw) const { return {flaw.file + ": " + flaw.what, "trace_flaw"}; }
  Worded operator()(const remark::RecordingFlaw& flaw) const {
    std::string extent = "no event could be read";
    if (flaw.readUpTo) extent = fmt::format("it was read up to {} s", formatSeconds(*flaw.readUpTo));
    if (flaw.eventsAreWhole) extent = "its events are whole";
    return {fmt::format("{}: the recording {}; {}", flaw.file, flaw.damage.value_or("has no ending"), extent),
            "recording_flaw"};
  }
  Worded operator()(const remark::NotWritten& output) const {
    return {output.file + " was not written", "not_written"};
  }

  Worded operator()(const remark::EndedEarly& early) const {
    return {
        fmt::format("source {} ended at {} s, well before the others; deadlines went on firing, so later verdicts are "
                    "marked (--until-first-end stops there)",
                    early.end.source, formatSeconds(early.end.time)),
        "early_end"};
  }
  Worded operator()(const remark::StoppedAtFirstEnd& first) const {
    return {fmt::format("stopped at {} s, where source {} ended (--until-first-end)", formatSeconds(first.end.time),
                        first.end.source),
            "first_end"};
  }

  Worded operator()(const remark::EmptySource& source) const {
    return {fmt::format("source {} had no events", source.name), "empty_source"};
  }
  Worded operator()(const remark::SourceLost& lost) const {
    const std::string when = lost.reached ? fmt::format(" at {} s", formatSeconds(*lost.reached)) : "";
    return {fmt::format("source {} was lost{}: {}", lost.name, when, lost.why), "source_lost"};
  }
  Worded operator()(const remark::SourceRefused& refused) const {
    return {fmt::format("refused source {}: {}", refused.name.value_or("without a name"), refused.why),
            "source_refused"};
  }
  Worded operator()(const remark::KeyRefused& refused) const {
    return {"refused a key that is not admitted, from " + refused.address, "source_refused"};
  }
  Worded operator()(const remark::ConnectionsTurnedAway& refused) const {
    return {"refused a connection: " + refused.limit, "source_refused"};
  }
  Worded operator()(const remark::SourcesMissing& missing) const { return {describe(missing), "source_missing"}; }
  Worded operator()(remark::StrayMessages strays) const {
    const std::string more = strays.count > 1 ? fmt::format(", and {} more", strays.count - 1) : "";
    return {"refused a message that is not from a termos source" + more, "stray_messages"};
  }
  Worded operator()(remark::CommandFailed failed) const {
    return {exitFailure("the command", failed.waitStatus).value_or(""), kCommandFailedKind};
  }

  static std::string describe(const remark::SourcesMissing& missing) {
    std::string who = "no source joined";
    if (!missing.siblings.empty()) {
      who = fmt::format("source {} never joined", fmt::join(missing.siblings, ", "));
    } else if (missing.joined > 0) {
      who = fmt::format("only {} of {} sources joined", missing.joined, missing.wanted);
    }
    if (missing.timeout) return fmt::format("{} within {} s (--source-timeout)", who, formatSeconds(*missing.timeout));
    return missing.joined == 0 ? "the command exited, and never joined as a source (it is given TERMOS_ENDPOINT)"
                               : "the command exited, and " + who;
  }
};

}  // namespace

remark::Worded worded(const InputRemark& remark) { return std::visit(InputWording(), remark); }

WordedEnding worded(const Ending& ending) {
  const Remarks remarks(ending);
  return {ending.cutOff, worded(remarks.doubts), worded(remarks.warnings)};
}

}  // namespace termos
