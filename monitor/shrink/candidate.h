#pragma once

#include <set>
#include <string>
#include <vector>

#include "shrink/original.h"

namespace termos::shrink {

struct Size {
  std::size_t events = 0;  ///< Or lines, if the input is not timed.
  std::size_t nodes = 0;
  std::size_t changes = 0;  ///< The events after the first instant.
  Duration length = 0;

  friend auto operator<=>(const Size&, const Size&) = default;
};

/// A version of the input: some of its lines, in their order, at their own or earlier times.
struct Candidate {
  struct Kept {
    std::size_t number = 0;  ///< Its place among the original's lines.
    Time time = 0;

    friend bool operator==(const Kept&, const Kept&) = default;
  };

  /// All of it. The original must outlive this.
  explicit Candidate(const Original& whole);

  const Line& line(const Kept& kept) const { return original->lines[kept.number]; }
  Time start() const { return events.empty() ? end : events.front().time; }
  std::set<std::string> nodes() const;
  Size size() const;
  /// The file that the simulator gets.
  std::string text() const;

  friend bool operator==(const Candidate&, const Candidate&) = default;

  const Original* original;
  std::vector<Kept> events;
  Time end;
};

/// "3 nodes, 5 events (2 after the start), 14 s", or "12 lines".
std::string describe(const Candidate& candidate);

}  // namespace termos::shrink
