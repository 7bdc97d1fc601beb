#include "dashboard/board.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "dashboard/analysis.h"
#include "dashboard/frame.h"
#include "dashboard/written.h"
#include "io/json_object.h"
#include "io/metronome.h"
#include "report/shares.h"
#include "report/waivers.h"
#include "report/wording.h"

namespace termos {
namespace {

constexpr std::chrono::milliseconds kUpdatePeriod{100};

/// From the start of its first line to its closing brace.
std::string textOf(const Scenario& scenario) {
  const std::string& text = scenario.file->text;
  const std::size_t begin = text.rfind('\n', scenario.span.begin) + 1;
  return text.substr(begin, scenario.span.end - begin);
}

std::string randomName() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

std::string fileJson(const std::pair<const std::string, Declarations>& file) {
  const auto paramJson = [](const auto& param) {
    return JsonObject().text("name", param.first).text("value", formatValue(*param.second)).done();
  };
  const auto cornerJson = [](const Corner& corner) { return fmt::format(R"({{"x":{},"y":{}}})", corner.x, corner.y); };
  const auto zoneJson = [&](const auto& zone) {
    return JsonObject().text("name", zone.first).list("corners", zone.second, cornerJson).done();
  };
  return JsonObject()
      .text("path", file.first)
      .list("params", file.second.params, paramJson)
      .list("zones", file.second.zones, zoneJson)
      .done();
}

/// The terminal's last line, but for its pointer to the lines above it.
std::string conclusionOf(const Summary& summary) {
  const std::string text = conclusion(summary);
  const std::size_t pointer = text.find(": see above");
  return pointer == std::string::npos ? text : text.substr(0, pointer) + '.';
}

std::string scenarioJson(const Scenario& scenario, std::span<const double> rings) {
  std::size_t nextRing = 0;
  const auto rangeJson = [&](const LinkRange& range) {
    std::string metres;
    appendJsonValue(metres, Value::real(range.metres));
    const std::size_t firstRing = std::exchange(nextRing, ringsWithin(rings, range.metres).size());
    return JsonObject()
        .text("label", range.label)
        .json("metres", metres)
        .number("firstRing", firstRing)
        .number("endRing", nextRing)
        .done();
  };
  return JsonObject()
      .text("name", scenario.name)
      .text("description", scenario.description)
      .text("kind", spelling(scenario.kind))
      .flag("tolerates", scenario.tolerance.has_value())
      .text("file", scenario.file->path)
      .number("firstLine", scenario.span.line)
      .text("text", textOf(scenario))
      .list("roles", scenario.roles, jsonString)
      .list("ranges", scenario.ranges, rangeJson)
      .json("writes", writtenNamesJson(scenario))
      .done();
}

std::string shareReportJson(const ShareReport& report) {
  const auto groupJson = [](const ShareReport::Row& row) {
    return JsonObject()
        .text("group", row.group)
        .text("counts", row.counts)
        .text("share", row.share)
        .flag("violated", row.violated)
        .done();
  };
  return JsonObject()
      .text("headline", report.headline)
      .list("worst", report.worst, groupJson)
      .number("leftOut", report.leftOut)
      .done();
}

std::string slackJson(const Slack& slack) {
  const auto binJson = [](const Slack::Bin& bin) {
    return JsonObject().time("from", bin.from).time("to", bin.to).number("count", bin.count).done();
  };
  return JsonObject()
      .time("least", slack.least)
      .time("start", slack.start)
      .time("t", slack.time)
      .list("nodes", slack.roles, [](const OwnedValue& node) { return jsonString(formatNodeId(*node)); })
      .list("histogram", slack.histogram, binJson)
      .done();
}

/// Unlike the summary's, its times are text, and its run is written as a line of the list is.
std::string timingJsonForPage(const Timing& timing) {
  return JsonObject()
      .number("passes", timing.passes)
      .time("median", timing.median)
      .time("p99", timing.p99)
      .time("max", timing.max)
      .json("slack", timing.slack ? slackJson(*timing.slack) : "null")
      .done();
}

std::string tallyJson(const Scenario& scenario, const Tally& tally) {
  JsonObject out;
  out.flag("violated", violationsOf(scenario, tally) > 0);
  out.json("shares", scenario.tolerance ? shareReportJson(ShareReport(scenario, tally)) : "null");
  out.number("waived", tally.waived).json("waivers", waiversJson(scenario, tally));
  out.json("timing", tally.timing ? timingJsonForPage(*tally.timing) : "null");
  out.flag("exact", tally.exact).flag("stopped", tally.stopped.has_value());
  out.number("matches", tally.matches).number("runs", tally.runs);
  for (std::size_t i = 0; i < kOutcomeCount; ++i) out.number(spelling(static_cast<Outcome>(i)), tally.outcomes[i]);
  return out.done();
}

std::string sourceJson(const SourceStatus& source) {
  return JsonObject()
      .text("name", source.name)
      .text("state", spelling(source.state))
      .number("events", source.events)
      .time("promise", source.promise)
      .time("lag", source.lag)
      .flag("holdsTimeBack", source.holdsTimeBack)
      .number("silentMs", source.silence.count())
      .done();
}

}  // namespace

Board::Board(std::span<const Scenario> scenarios, const Symbols& symbols, BoardOptions options)
    : scenarios_(scenarios),
      symbols_(symbols),
      options_(std::move(options)),
      run_(randomName()),
      rings_(ringsOf(scenarios)),
      past_(options_.memoryBytes / 4 * 3, options_.reopen),
      shelf_(scenarios.size(), options_.memoryBytes / 4) {
  publish({{}, scenarios, std::vector<Tally>(scenarios.size())}, false);
}

void Board::followSources(std::function<LiveStatus()> status) {
  const std::scoped_lock lock(sourcesMutex_);
  sources_ = std::move(status);
}

std::optional<LiveStatus> Board::liveStatus() const {
  const std::scoped_lock lock(sourcesMutex_);
  return sources_ ? std::optional(sources_()) : std::nullopt;
}

void Board::raise(const Verdict& verdict) {
  if (!verdict.witness) return;
  KeptVerdict kept{.endedSource = endedSource_};
  const bool fails = verdict.outcome == Outcome::Fail && !verdict.waived;
  if (fails || verdict.outcome == Outcome::Error) {
    incidents_.closeUpTo(verdict.time);
    kept.incident = incidents_.add(verdict).number;
  }
  if (fails && !scenarios_[verdict.scenario].tolerance) timeline_.add(verdict.time);
  shelf_.add(verdict, std::move(kept));
}

void Board::receive(const Batch& batch) {
  if (!begin_ && !batch.events.empty()) begin_ = batch.events.front().time;
  if (batch.earlyEnd) endedSource_ = batch.earlyEnd->source;
  past_.add(batch);
}

void Board::update(const Engine& engine) {
  const auto now = std::chrono::steady_clock::now();
  if (now < nextUpdate_) return;
  publish(summarise(scenarios_, engine, symbols_, {}, begin_.has_value(), false), false);
  nextUpdate_ = nextLook(now, kUpdatePeriod);
}

void Board::end(const Summary& summary) { publish(summary, true); }

void Board::publish(Summary summary, bool ended) {
  auto standing = std::make_shared<const Standing>(Standing{std::move(summary), begin_, timeline_, ended});
  const std::scoped_lock lock(mutex_);
  standing_.swap(standing);
}

std::shared_ptr<const Board::Standing> Board::standing() const {
  const std::scoped_lock lock(mutex_);
  return standing_;
}

std::optional<std::pair<Time, Time>> Board::span() const {
  const std::shared_ptr<const Standing> now = standing();
  if (!now->begin || !now->summary.progress.time) return std::nullopt;
  const Time last = *now->summary.progress.time;
  return std::pair(std::min(std::max(*now->begin, past_.horizon()), last), last);
}

std::vector<bool> Board::violated() const {
  const std::shared_ptr<const Standing> now = standing();
  std::vector<bool> violated;
  for (const Scenario& scenario : scenarios_) {
    violated.push_back(violationsOf(scenario, now->summary.tallies[violated.size()]) > 0);
  }
  return violated;
}

std::string Board::setupJson() const {
  return JsonObject()
      .text("run", run_)
      .text("cutFolder", options_.cutFolder)
      .list("files", options_.declarations, fileJson)
      .text("title", options_.title)
      .list("traces", options_.traces, jsonString)
      .list("scenarios", scenarios_, [&](const Scenario& scenario) { return scenarioJson(scenario, rings_); })
      .done();
}

std::string Board::stateJson(std::uint64_t after) const {
  const std::shared_ptr<const Standing> now = standing();
  const Summary& summary = now->summary;
  const LiveStatus live = liveStatus().value_or(LiveStatus{.started = true});
  const std::optional<std::pair<Time, Time>> frames = span();
  std::vector<std::string> tallies;
  for (std::size_t i = 0; i < scenarios_.size(); ++i) tallies.push_back(tallyJson(scenarios_[i], summary.tallies[i]));
  return JsonObject()
      .flag("ended", now->ended)
      .text("waiting", now->ended ? "" : describeWait(live))
      .place("exit", now->ended ? std::optional(indexOf(summary.status())) : std::nullopt)
      .text("conclusion", now->ended ? conclusionOf(summary) : "")
      .time("begin", now->begin)
      .time("horizon", frames ? std::optional(frames->first) : std::nullopt)
      .time("time", summary.progress.time)
      .number("events", summary.progress.events)
      .number("nodes", summary.progress.nodes)
      .list("tallies", tallies, std::identity())
      .list("sources", live.sources, sourceJson)
      .text("error", summary.error.value_or(""))
      .list("doubts", textsOf(summary.doubts), jsonString)
      .list("warnings", textsOf(summary.warnings), jsonString)
      .json("timeline", now->timeline.json())
      .number("kept", shelf_.size())
      .list("verdicts", shelf_.after(after), [&](const auto& kept) { return entryJson(*kept, symbols_); })
      .done();
}

std::string Board::frameJson(Time time, std::size_t mostNodes) const {
  std::string frame;
  past_.visit(time, [&](Cursor& cursor) {
    frame = termos::frameJson(time, cursor.state(), cursor.symbolsOr(symbols_), {mostNodes, rings_});
  });
  return frame;
}

std::vector<std::string> Board::analysesJson(const KeptVerdicts& kept) const {
  std::vector<const Verdict*> verdicts;
  for (const auto& one : kept) verdicts.push_back(&one->verdict);
  std::vector<std::string> analyses;
  for (const Excerpt& excerpt : gatherExcerpts(verdicts, scenarios_, past_, symbols_)) {
    analyses.push_back(analysisJson(*kept[analyses.size()], excerpt, scenarios_, symbols_, options_.cutCommand));
  }
  return analyses;
}

}  // namespace termos
