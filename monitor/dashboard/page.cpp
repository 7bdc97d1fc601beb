#include "dashboard/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <tuple>

#include "dashboard/stretches.h"
#include "draw/svg.h"
#include "io/json_object.h"

namespace termos {
namespace {

/// JSON has "<" only within strings, where its escape keeps the text from closing the element around it.
std::string embeddable(std::string_view json) {
  std::string out;
  for (const char character : json)
    out += character == '<' ? std::string_view("\\u003c") : std::string_view(&character, 1);
  return out;
}

std::string pageWith(const Board& board, const std::string& snapshot) {
  std::random_device random;
  const std::string nonce = fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; img-src data:; connect-src '{1}'; base-uri 'none'; form-action 'none'">
<link rel="icon" href="data:,">
<title>{2} · termos</title>
<style nonce="{0}">{3}</style>
{4}<script type="application/json" id="data">{5}</script>
<script nonce="{0}">{6}</script>
</html>
)",
                     nonce, snapshot == "null" ? "self" : "none", escapeMarkup(board.title()), kPageStyle, kPageBody,
                     embeddable(JsonObject().json("setup", board.setupJson()).json("snapshot", snapshot).done()),
                     kPageScript);
}

bool isViolation(const KeptVerdict& kept, const std::vector<bool>& violated) {
  const Verdict& verdict = kept.verdict;
  return verdict.outcome == Outcome::Error ||
         (verdict.outcome == Outcome::Fail && !verdict.waived && violated[verdict.scenario]);
}

/// Violations and errors come before all else. Within each half, the repeats of an incident come last, and scenarios
/// and outcomes take turns, so that a noisy one does not crowd out the rest.
KeptVerdicts mostTelling(KeptVerdicts verdicts, const std::vector<bool>& violated, std::size_t count) {
  std::map<std::uint64_t, std::size_t> repeats;
  std::map<std::pair<std::size_t, Outcome>, std::size_t> turns;
  std::map<std::uint64_t, std::tuple<bool, std::size_t, std::size_t>> ranks;
  for (const auto& kept : verdicts) {
    const std::size_t repeat = kept->incident == 0 ? 0 : repeats[kept->incident]++;
    std::size_t& turn = turns[{kept->verdict.scenario, kept->verdict.outcome}];
    if (repeat == 0) ++turn;
    ranks[kept->id] = {!isViolation(*kept, violated), repeat, turn};
  }
  std::ranges::stable_sort(verdicts, {}, [&](const auto& kept) { return ranks[kept->id]; });
  verdicts.resize(std::min(verdicts.size(), count));
  return verdicts;
}

/// The whole run if it fits, and else what leads up to the violations.
std::vector<std::string> stretchesJson(const Board& board, const KeptVerdicts& chosen, std::size_t mostEvents) {
  const std::optional<std::pair<Time, Time>> span = board.span();
  if (!span) return {};
  const std::vector<bool> violated = board.violated();
  std::set<std::uint64_t> incidents;
  std::vector<Time> times;
  for (const auto& kept : chosen) {
    if (isViolation(*kept, violated) && incidents.insert(kept->incident).second) times.push_back(kept->verdict.time);
  }
  std::vector<std::string> stretches;
  for (const Stretch stretch : board.eventCount() <= mostEvents
                                   ? std::vector<Stretch>{{board.past().horizon(), span->second}}
                                   : stretchesAround(times, span->second, mostEvents, board.past())) {
    stretches.push_back(stretchJson(stretch, board.past(), board.symbols()));
  }
  return stretches;
}

/// Evenly spread, and fewer of them if they are large.
std::vector<std::string> sampleFrames(const Board& board) {
  constexpr std::size_t kBudget = 4'000'000;
  constexpr std::size_t kMostNodes = 3000;
  constexpr int kIntervals = 120;
  std::vector<std::string> frames;
  const std::optional<std::pair<Time, Time>> span = board.span();
  if (!span) return frames;
  std::size_t bytes = 0;
  for (int i = 0; i <= kIntervals; ++i) {
    if (bytes > kBudget * (i + 1) / kIntervals && i < kIntervals) continue;
    auto time = static_cast<Time>(span->first + (__int128_t{span->second} - span->first) * i / kIntervals);
    // The map's caption shows it, and 20.499999998 would read badly.
    constexpr Duration kMillisecond = kSecond / 1000;
    if (i > 0 && i < kIntervals && span->second - kSecond > span->first)
      time = (time + kMillisecond / 2) / kMillisecond * kMillisecond;
    bytes += frames.emplace_back(board.frameJson(time, kMostNodes)).size();
  }
  return frames;
}

}  // namespace

std::string livePage(const Board& board) { return pageWith(board, "null"); }

Report makeReport(const Board& board, ReportSize most) {
  const KeptVerdicts chosen = mostTelling(board.shelf().after(0), board.violated(), most.analyses);
  const std::string snapshot = JsonObject()
                                   .json("state", board.stateJson(0))
                                   .list("analyses", board.analysesJson(chosen), std::identity())
                                   .list("stretches", stretchesJson(board, chosen, most.events), std::identity())
                                   .list("frames", sampleFrames(board), std::identity())
                                   .done();
  return {pageWith(board, snapshot), chosen.size()};
}

}  // namespace termos
