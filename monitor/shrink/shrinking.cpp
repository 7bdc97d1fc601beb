#include "shrink/shrinking.h"

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <thread>

#include "core/error.h"
#include "io/draft.h"
#include "io/text.h"
#include "report/console.h"
#include "session/installation.h"
#include "shrink/edits.h"
#include "shrink/outcome.h"
#include "shrink/preparation.h"
#include "shrink/search.h"

namespace termos::shrink {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

fs::path newTemporaryFolder() {
  std::string path = fs::temp_directory_path() / "termos-shrink-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) {
    throw Error(fmt::format("{}: cannot make the folder: {}", path, std::generic_category().message(errno)));
  }
  return path;
}

/// The latest of the trials' first fails, so that a run that ends there leaves room for each.
Time failureIn(const Series& series, const std::string& scenario) {
  Time latest = kBeforeAll;
  for (const Trial& trial : series.trials) {
    if (trial.violated.contains(scenario)) latest = std::max(latest, trial.violated.at(scenario));
  }
  return latest;
}

Need exactly(std::size_t count) {
  return [count](const Series& series) { return count - series.trials.size(); };
}

class Shrinking {
 public:
  Shrinking(const ShrinkOptions& options, const Original& original, const fs::path& folder, Interrupted interrupted)
      : options_(options),
        interrupted_(std::move(interrupted)),
        minFails_(options.minFails > 0 ? options.minFails : (options.trials + 1) / 2),
        setup_{.termos = programFolder() / "termos",
               .checking = options.checking(""),
               .command = options.command,
               .folder = folder,
               .inputName = fs::path(options.output).filename(),
               .jobs = options.jobs > 0 ? options.jobs : std::max(1U, std::thread::hardware_concurrency()),
               .timeout = options.timeout},
        outcome_{.input = Candidate(original), .result = Candidate(original)} {}

  /// Nothing if it was interrupted before the input had failed.
  std::optional<Outcome> run() {
    outcome_.inputTrials = repeat(outcome_.input, 1, options_.trials, "trying the input");
    if (interrupted_()) return std::nullopt;
    chooseScenario();
    replaceFile(options_.output, outcome_.input.text());
    setup_.checking = options_.checking(outcome_.scenario);
    if (!setup_.timeout) {
      setup_.timeout = std::ceil(10 + 5 * std::ranges::max(outcome_.inputTrials.trials, {}, &Trial::seconds).seconds);
    }

    search({outcome_.input, failureIn(outcome_.inputTrials, outcome_.scenario)}, searchSetup());
    if (searchStopped()) outcome_.end = SearchEnd::Budget;
    outcome_.resultTrials = repeat(outcome_.result, options_.trials + 1, options_.finalTrials, "trying the result");
    if (interrupted_()) outcome_.end = SearchEnd::Interrupted;
    outcome_.seconds = seconds();
    outcome_.command = commandForResult();
    return outcome_;
  }

 private:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  bool searchStopped() const { return interrupted_() || (options_.budget && seconds() > *options_.budget); }

  void runAll(std::vector<Series>& all, const Need& need, std::string_view step, const Interrupted& stopped) {
    const std::string best = describe(outcome_.result);
    std::string shown;
    runTrials(setup_, all, need, [&](std::size_t ended, std::size_t running) {
      const std::string status = fmt::format("{:.0f} s  {}  {} running  {}  best: {}", seconds(),
                                             counted(outcome_.trials + ended, "trial"), running, step, best);
      if (!options_.quiet && std::exchange(shown, status) != status) showStatus(status);
      return !stopped();
    });
    showStatus({});
    for (const Series& series : all) {
      outcome_.trials += series.trials.size();
      for (const Trial& trial : series.trials) outcome_.trialsInDoubt += trial.doubt.empty() ? 0 : 1;
    }
  }

  Series repeat(const Candidate& candidate, std::size_t firstSeed, std::size_t count, std::string_view step) {
    std::vector<Series> one = {{candidate.text(), firstSeed}};
    if (!interrupted_()) runAll(one, exactly(count), step, interrupted_);
    return one.front();
  }

  /// The one that failed most often and, of those, first.
  void chooseScenario() {
    const Series& series = outcome_.inputTrials;
    std::set<std::string> violated;
    for (const Trial& trial : series.trials) {
      for (const auto& [scenario, time] : trial.violated) violated.insert(scenario);
    }
    if (violated.empty()) throw Error(whyNothingFailed());
    outcome_.scenario = std::ranges::max(violated, {}, [&](const std::string& scenario) {
      return std::pair(series.fails(scenario), -failureIn(series, scenario));
    });
    const std::string rate = fmt::format("{} fails in {}", outcome_.scenario, failRate(series, outcome_.scenario));
    if (series.fails(outcome_.scenario) < minFails_) {
      throw Error(
          fmt::format("{} of the input, and {} are needed; raise --trials and lower --min-fails", rate, minFails_));
    }
    logNews(fmt::format("{} of the input: {}", rate, describe(outcome_.input)));
    violated.erase(outcome_.scenario);
    for (const std::string& other : violated) logNews(fmt::format("{0} fails too; --only {0} shrinks for that", other));
  }

  std::string whyNothingFailed() const {
    const std::vector<Trial>& trials = outcome_.inputTrials.trials;
    const std::string count = counted(trials.size(), "trial");
    for (const Trial& trial : trials) {
      if (trial.doubt.empty()) continue;
      return fmt::format("in {} of the input, no scenario failed in a run that can be trusted: {}\n{}", count,
                         trial.doubt, trial.lastWords);
    }
    return fmt::format("no scenario failed in {} of the input; if it fails only now and then, raise --trials", count);
  }

  /// A candidate is settled once it has failed often enough, or no longer can.
  std::size_t need(const Series& series) const {
    const std::size_t fails = series.fails(outcome_.scenario);
    const std::size_t otherwise = series.trials.size() - fails;
    return std::min(minFails_ - fails, options_.trials - minFails_ + 1 - otherwise);
  }

  std::vector<std::optional<Time>> judge(const std::vector<Candidate>& candidates, std::string_view step) {
    std::vector<Series> all;
    all.reserve(candidates.size());
    for (const Candidate& candidate : candidates) all.push_back({candidate.text()});
    runAll(all, std::bind_front(&Shrinking::need, this), step, [this] { return searchStopped(); });
    std::vector<std::optional<Time>> failures(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].fails(outcome_.scenario) >= minFails_) failures[i] = failureIn(all[i], outcome_.scenario);
    }
    return failures;
  }

  void keep(const Candidate& candidate, std::string_view step) {
    outcome_.result = candidate;
    replaceFile(options_.output, candidate.text());
    logNews(
        fmt::format("[{:.0f} s, {}] {}: {}", seconds(), counted(outcome_.trials, "trial"), step, describe(candidate)));
  }

  SearchSetup searchSetup() {
    const auto nanoseconds = [](double given) { return std::llround(std::clamp(given * kSecond, 1.0, 1e17)); };
    return {.grain = options_.grain ? nanoseconds(*options_.grain) : usualGrain(outcome_.input),
            .width = std::max<std::size_t>(1, setup_.jobs / need({})),
            .judge = std::bind_front(&Shrinking::judge, this),
            .improved = std::bind_front(&Shrinking::keep, this),
            .stopped = [this] { return searchStopped(); }};
  }

  Words commandForResult() const {
    std::size_t seed = 1;
    for (const Trial& trial : outcome_.resultTrials.trials) {
      if (trial.violated.contains(outcome_.scenario)) seed = trial.seed;
    }
    Words words = {"termos", "watch"};
    words.insert(words.end(), setup_.checking.begin(), setup_.checking.end());
    words.emplace_back("--");
    std::ranges::move(commandFor(setup_, options_.output, seed, "."), std::back_inserter(words));
    return words;
  }

  const ShrinkOptions& options_;
  Interrupted interrupted_;
  std::size_t minFails_;
  TrialSetup setup_;
  Outcome outcome_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace

ExitStatus shrinkInput(const ShrinkOptions& options, const Interrupted& interrupted) {
  checkOptions(options);
  const fs::path folder = newTemporaryFolder();
  const absl::Cleanup clearUp = [&] {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  };
  const Original original = readOriginal(options, folder, interrupted);
  const std::optional<Outcome> outcome = Shrinking(options, original, folder, interrupted).run();
  if (!outcome) {
    printLines(Stream::Err, "doubt: interrupted before the input was seen to fail; nothing was written\n");
    return ExitStatus::Untrusted;
  }
  if (!options.summary.empty()) replaceFile(options.summary, outcomeJson(*outcome));
  if (!options.quiet) printLines(isStandardOutput(options.summary) ? Stream::Err : Stream::Out, outcomeText(*outcome));
  if (!outcome->doubt().empty()) printLines(Stream::Err, fmt::format("doubt: {}\n", outcome->doubt()));
  return outcome->status();
}

}  // namespace termos::shrink
