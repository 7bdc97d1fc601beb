#include "shrink/trials.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <list>
#include <thread>

#include "campaign/child.h"
#include "campaign/folder.h"
#include "campaign/stored.h"
#include "io/draft.h"

namespace termos::shrink {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

std::map<std::string, Time> firstFails(const fs::path& verdicts) {
  std::map<std::string, Time> times;
  simdjson::dom::parser parser;
  std::ifstream file(verdicts);
  for (std::string line; std::getline(file, line);) {
    const simdjson::dom::element verdict = parser.parse(line);
    if (std::string_view(verdict["verdict"]) != "fail" || verdict["waived"].is_string()) continue;
    times.emplace(std::string_view(verdict["scenario"]), std::llround(double(verdict["t"]) * kSecond));
  }
  return times;
}

std::string lastLines(const fs::path& log) {
  constexpr std::ptrdiff_t kShown = 6;
  const Words lines = absl::StrSplit(campaign::readWhole(log), '\n', absl::SkipWhitespace());
  return absl::StrJoin(lines.end() - std::min(kShown, std::ssize(lines)), lines.end(), "\n");
}

class RunningTrial {
 public:
  RunningTrial(const TrialSetup& setup, Series& owner, std::size_t seed, fs::path folder)
      : series(owner), seed_(seed), timeout_(setup.timeout), folder_(std::move(folder)) {
    const fs::path input = folder_ / "input" / setup.inputName;
    campaign::makeFolder(input.parent_path());
    campaign::makeFolder(folder_ / "run");
    replaceFile(input, series.text);
    Words words = {setup.termos, "watch", "--quiet", "--summary", summary_, "--verdicts", verdicts_};
    words.insert(words.end(), setup.checking.begin(), setup.checking.end());
    words.emplace_back("--");
    std::ranges::move(commandFor(setup, input, seed, folder_ / "run"), std::back_inserter(words));
    monitor_.emplace(words, campaign::Child::Setup{.output = log_, .errors = log_});
  }
  RunningTrial(const RunningTrial&) = delete;
  RunningTrial& operator=(const RunningTrial&) = delete;
  ~RunningTrial() {
    monitor_.reset();
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  void askToStop() { monitor_->askToStop(); }

  /// Does not wait for a trial that still has time.
  std::optional<Trial> outcome() {
    Trial trial{.seed = seed_, .seconds = std::chrono::duration<double>(Clock::now() - start_).count()};
    const bool ended = monitor_->ended();
    if (!ended && (!timeout_ || trial.seconds <= *timeout_)) return std::nullopt;
    monitor_->stop();
    const std::optional<campaign::RunResult> result = campaign::readSummary(summary_);
    if (!ended) {
      trial.doubt = fmt::format("it was stopped after {:g} s", timeout_.value_or(0));
    } else if (!result) {
      trial.doubt = "the monitor gave no result";
    } else if (!result->doubts.empty()) {
      trial.doubt = result->doubts.front();
    } else {
      trial.violated = firstFails(verdicts_);
      std::erase_if(trial.violated,
                    [&](const auto& fail) { return result->scenarios.at(fail.first).violations() == 0; });
    }
    if (!trial.doubt.empty()) trial.lastWords = lastLines(log_);
    return trial;
  }

  Series& series;

 private:
  Clock::time_point start_ = Clock::now();
  std::size_t seed_;
  std::optional<double> timeout_;
  fs::path folder_;
  fs::path summary_ = folder_ / "summary.json";
  fs::path verdicts_ = folder_ / "verdicts.jsonl";
  fs::path log_ = folder_ / "output.log";
  std::optional<campaign::Child> monitor_;
};

}  // namespace

std::size_t Series::fails(const std::string& scenario) const {
  return static_cast<std::size_t>(
      std::ranges::count_if(trials, [&](const Trial& trial) { return trial.violated.contains(scenario); }));
}

Words commandFor(const TrialSetup& setup, const std::string& input, std::size_t seed, const std::string& runFolder) {
  const campaign::PlannedRun run{.values = {{kInput, input}, {campaign::kSeed, std::to_string(seed)}}};
  return campaign::commandOf({.command = setup.command, .directory = "."}, run, runFolder, setup.termos);
}

void runTrials(const TrialSetup& setup, std::vector<Series>& all, const Need& need,
               const std::function<bool(std::size_t ended, std::size_t running)>& goOn) {
  std::list<RunningTrial> running;
  std::size_t ended = 0;
  while (true) {
    for (Series& series : all) {
      auto open = static_cast<std::size_t>(
          std::ranges::count_if(running, [&](const RunningTrial& trial) { return &trial.series == &series; }));
      for (; open < need(series) && running.size() < setup.jobs; ++open) {
        const fs::path folder = setup.folder / fmt::format("trial-{}", ended + running.size());
        running.emplace_back(setup, series, series.firstSeed + series.trials.size() + open, folder);
      }
    }
    if (!goOn(ended, running.size()) || running.empty()) break;
    std::this_thread::sleep_for(campaign::Child::kPollPeriod);
    ended += running.remove_if([](RunningTrial& trial) {
      const std::optional<Trial> outcome = trial.outcome();
      if (outcome) trial.series.trials.push_back(*outcome);
      return outcome.has_value();
    });
  }
  for (RunningTrial& trial : running) trial.askToStop();
}

}  // namespace termos::shrink
