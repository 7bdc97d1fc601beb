#pragma once

// The ways to make a candidate smaller. Each function proposes edits for one candidate, the boldest first.
//
// An edit names lines by their place in the original, so it still makes sense once other edits of its list have been
// made. Making it twice is the same as making it once. No edit adds a line or makes a time later, so a search ends.

#include <functional>
#include <vector>

#include "shrink/candidate.h"

namespace termos::shrink {

using Edit = std::function<void(Candidate&)>;
using Edits = std::vector<Edit>;

/// The power of ten, in seconds, that goes into the candidate's length between 100 and 999 times.
Duration usualGrain(const Candidate& candidate);

/// Leaves out what follows a violation at `failure`, and ends the run at least `margin` after it.
Edits endAfter(Time failure, Duration margin, Duration grain);

/// Leaves out nodes, with every event that has one of them as its node or peer.
Edits removeNodes(const Candidate& candidate);

/// Begins the run with the links and positions that its first changes led to, and without those changes.
Edits startLater(const Candidate& candidate);

/// Leaves out all the events of a link.
Edits removeLinks(const Candidate& candidate);

/// Leaves out halves of the events, then quarters, and so on down to single ones.
Edits removeEvents(const Candidate& candidate);

/// Shortens the pauses between instants, and before the first and after the last, to no less than a grain.
Edits shortenPauses(const Candidate& candidate, Duration grain);

/// Rounds the times down to whole grains, or tens of them.
Edits roundTimes(Duration grain);

}  // namespace termos::shrink
