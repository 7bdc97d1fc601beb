#include "language/suggest.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace termos {
namespace {

bool sameLetter(char left, char right) {
  return std::tolower(static_cast<unsigned char>(left)) == std::tolower(static_cast<unsigned char>(right));
}

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn one text into the other, case
/// aside. It is the usual table of distances between prefixes, of which only the last three rows are kept.
std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> old(to.size() + 1);
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (sameLetter(from[i - 1], to[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && sameLetter(from[i - 1], to[j - 2]) && sameLetter(from[i - 2], to[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> likelyMeant(std::string_view name, std::span<const std::string> candidates) {
  constexpr std::size_t kLongestTypedName = 64;
  if (name.size() > kLongestTypedName) return std::nullopt;
  std::optional<std::string> best;
  std::size_t toBeat = (name.size() + 1) / 3 + 1;
  for (const std::string& candidate : candidates) {
    if (candidate == name || candidate.size() >= name.size() + toBeat) continue;
    if (const std::size_t distance = editDistance(name, candidate); distance < toBeat) {
      toBeat = distance;
      best = candidate;
    }
  }
  return best;
}

std::optional<std::string> differsByASlip(std::string_view name, std::span<const std::string> candidates) {
  // In a shorter name, such as `rx` beside `tx`, one letter is no slip.
  constexpr std::size_t kShortest = 4;
  const std::optional<std::string> meant = likelyMeant(name, candidates);
  if (!meant) return std::nullopt;
  return editDistance(name, *meant) <= (std::max(name.size(), meant->size()) >= kShortest ? 1 : 0) ? meant
                                                                                                   : std::nullopt;
}

}  // namespace termos
