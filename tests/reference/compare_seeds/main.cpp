// compare_seeds SEED              shows the seed's case, and shrinks it if the engine and the reference disagree
// compare_seeds FIRST LAST        stops at the first seed on which they disagree, and shrinks it
// compare_seeds --scenarios SEED  only prints the seed's first scenario file
//
// Exit status: 0 they agree, 1 they disagree, 2 wrong usage, 3 a crash or a hang.

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <cstdio>
#include <span>
#include <string_view>

#include "differential/compare.h"
#include "differential/shrink.h"

namespace termos::reference {
namespace {

enum Status : int { kAgree = 0, kDisagree = 1, kUsage = 2, kCrash = 3 };

/// In a process of its own, so that a crash or a hang can be shrunk too.
Status compareApart(const Case& tried, bool print) {
  constexpr unsigned kSecondsAllowed = 20;
  constexpr int kFoundDifference = 64;  // Not 1, with which a sanitizer exits.
  const Trial trial = prepare(tried);
  if (print && trial.loaded.refused()) fmt::print("--- refused\n{}", render(trial.loaded.diagnostics));
  if (trial.loaded.refused()) return kAgree;
  if (print) {
    fmt::print("--- the reference\n");
    for (const Checked& checked : trial.expected) fmt::print("{}\n", describeResults(checked));
  }
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    alarm(kSecondsAllowed);
    if (!print) close(STDERR_FILENO);
    const std::string difference = compare(trial, tried.trace);
    if (print) fmt::print("--- {}", difference.empty() ? "they agree\n" : "they disagree " + difference);
    std::fflush(stdout);
    _exit(difference.empty() ? kAgree : kFoundDifference);
  }
  int status = 0;
  const bool exited = waitpid(child, &status, 0) == child && WIFEXITED(status);
  if (exited && WEXITSTATUS(status) == kAgree) return kAgree;
  if (exited && WEXITSTATUS(status) == kFoundDifference) return kDisagree;
  if (print) fmt::print("--- the engine crashed or hung\n");
  return kCrash;
}

Status show(const Case& shown) {
  fmt::print("{}", describeCase(shown));
  return compareApart(shown, /*print=*/true);
}

Status compareSeeds(std::uint64_t first, std::uint64_t last) {
  for (std::uint64_t seed = first; seed <= last; ++seed) {
    const Case generated = generateCase(seed);
    const Status status = first == last ? show(generated) : compareApart(generated, /*print=*/false);
    if (status == kAgree) continue;
    fmt::print("=== seed {}, shrunk\n", seed);
    return show(shrink(generated, [&](const Case& smaller) { return compareApart(smaller, false) == status; }));
  }
  if (first != last) fmt::print("they agree on seeds {} to {}\n", first, last);
  return kAgree;
}

std::optional<std::uint64_t> readSeed(std::string_view word) {
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), seed);
  return error == std::errc() && end == word.data() + word.size() ? std::optional(seed) : std::nullopt;
}

}  // namespace
}  // namespace termos::reference

int main(int argc, char** argv) {
  using namespace termos::reference;
  const std::span<char*> words(argv + 1, argv + argc);
  if (words.size() == 1 || words.size() == 2) {
    const auto first = readSeed(words.front());
    const auto last = readSeed(words.back());
    if (last && words.front() == std::string_view("--scenarios")) {
      fmt::print("{}", generateCase(*last).files.front());
      return kAgree;
    }
    if (first && last && *first <= *last) return compareSeeds(*first, *last);
  }
  fmt::print(stderr, "usage: compare_seeds [--scenarios] SEED, or compare_seeds FIRST LAST\n");
  return kUsage;
}
