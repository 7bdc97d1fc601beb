#pragma once

// Doubts and warnings, as facts. Those about the input are in core/ending.h, and wording.h puts all of them into words.

#include <string>
#include <variant>
#include <vector>

#include "core/ending.h"
#include "core/results.h"
#include "report/needed_names.h"

namespace termos {
namespace remark {

/// No run says anything about the scenario, because there was none.
struct Idle {
  enum class Cause : std::uint8_t { NoStart, MatchedWithoutStart, NoMatch };

  Cause cause = Cause::NoStart;
  std::optional<std::uint64_t> matches;      ///< If they were counted.
  std::optional<std::string> configuration;  ///< If the scenario has only one.
};
/// A purpose that is not covered, or a positive requirement that was never put to the test.
struct CoverageGap {
  bool isPurpose = false;
  std::optional<Idle> idle;
  bool needsReceives = false;  ///< It was not judged, since the input cannot show any.
};
/// For a listing of matches.
struct NeverMatched {};

struct Unevaluated {
  HiddenError error;
  std::string node;      ///< That error's, by its id.
  std::string usedFile;  ///< Where the expression stands, if not in the scenario's own file.
};
struct RunsInError {
  std::uint64_t count = 0;
};
struct RunsPending {
  std::uint64_t count = 0;
};
struct RunsLeftInAssert {
  std::uint64_t count = 0;
};
struct UnusedWaiver {
  std::string waiver;  ///< Its reason and place.
};

// In the next ones, `shown` is what the input did show.
struct UnseenMessage {
  std::string name;
  bool isAction = false;
  std::vector<std::string> shown;
};
/// A forbidden message never came, but one did whose name differs by a slip of the keys.
struct MisspeltForbidden {
  std::string name;
  std::string shown;
};
struct UnseenEventKind {
  std::string name;
  std::vector<EventKind> lacking;
  std::vector<EventKind> shown;
};
struct UnseenDatum {
  DatumName datum;
  bool guarded = false;       ///< With `has`; it only looks misspelt.
  bool onOtherEvent = false;  ///< Such as on the send, where the scenario reads the receive.
  std::vector<std::string> shown;
  bool inWrittenTable = false;  ///< So it is the `on` rules that lack the field, and not the input.
};
struct UnseenTable {
  std::string name;
  std::vector<std::string> shown;
};
/// No event came for any `on` rule that writes it.
struct NeverWritten {
  StateName written;
};
/// The input has an attribute or table that the file cannot read, because it writes one of that name.
struct HiddenInput {
  StateName written;
};
struct UnseenLabel {
  std::string label;
  std::vector<std::string> shown;
  bool fromRanges = false;  ///< The labels are those of the file's ranges.
};
struct NoLinks {
  bool positionsShown = false;
};
struct NoPositions {
  bool linkEventsUnused = false;
};
/// An equation that can never hold.
struct UnequalKinds {
  DatumName datum;
  Kinds shown = 0;
  Quote other;
  Kinds otherKinds = 0;
  std::string usedFile;  ///< Where the other side stands, if not in the scenario's own file.
};

}  // namespace remark

using Finding = std::variant<LimitReached, remark::Idle, remark::CoverageGap, remark::NeverMatched, remark::Unevaluated,
                             remark::RunsInError, remark::RunsPending, remark::RunsLeftInAssert, remark::UnseenMessage,
                             remark::MisspeltForbidden, remark::UnseenEventKind, remark::UnseenDatum,
                             remark::UnseenTable, remark::NeverWritten, remark::HiddenInput, remark::UnseenLabel,
                             remark::NoLinks, remark::NoPositions, remark::UnequalKinds, remark::UnusedWaiver>;

struct ScenarioRemark {
  std::string scenario;
  Finding finding;
};

using Remark = std::variant<InputRemark, ScenarioRemark>;

/// All that there is to say of a run, besides its verdicts.
struct Remarks {
  Remarks() = default;
  explicit Remarks(const Ending& ending)
      : doubts(ending.doubts.begin(), ending.doubts.end()), warnings(ending.warnings.begin(), ending.warnings.end()) {}

  std::vector<Remark> doubts;  ///< The reasons for exit status 3.
  std::vector<Remark> warnings;
};

}  // namespace termos
