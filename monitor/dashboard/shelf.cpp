#include "dashboard/shelf.h"

#include <algorithm>

namespace termos {
namespace {

/// Copies the event, since a KeptEvent must not be shared between threads. Gives the copy's size in bytes.
std::size_t detach(KeptEvent& event) {
  if (!event) return 0;
  event = KeptEvent(*event);
  std::size_t bytes = sizeof(Event) + event->fields.size_bytes() + event->id.borrowedSize();
  for (const Field& field : event->fields) bytes += field.value.borrowedSize();
  return bytes;
}

std::size_t detach(Witness& witness) {
  std::size_t bytes = detach(witness.event);
  for (Witness::TakenStep& step : witness.taken)
    bytes += sizeof(step) + step.statement.text.size() + detach(step.event);
  for (const Witness::Window& window : witness.windows) bytes += sizeof(window) + window.configuration.size();
  for (const Quote& quote : witness.awaited) bytes += sizeof(quote) + quote.text.size();
  for (const auto* values : {&witness.values, &witness.parts, &witness.state}) {
    for (const NamedValue& named : *values) bytes += sizeof(named) + named.name.size() + named.value->borrowedSize();
  }
  for (const Witness::Path& path : witness.paths) {
    bytes += sizeof(path) + path.text.size();
    for (const OwnedValue& node : path.nodes) bytes += sizeof(node) + node->borrowedSize();
  }
  return bytes;
}

/// The outcomes, and then the waived fails, which must not take the room of the others.
constexpr std::size_t kKindCount = kOutcomeCount + 1;
std::size_t kindOf(const Verdict& verdict) { return verdict.waived ? kOutcomeCount : indexOf(verdict.outcome); }

/// The bytes for one row: the first, or the latest, verdicts of one scenario and kind. Fails get most, since they
/// are what the page is for.
std::size_t rowBudget(std::size_t scenarioBudget, std::size_t kind) {
  constexpr std::size_t kFailShares = 10;
  return scenarioBudget / (2 * (kFailShares + kKindCount - 1)) * (kind == indexOf(Outcome::Fail) ? kFailShares : 1);
}

}  // namespace

Shelf::Shelf(std::size_t scenarioCount, std::size_t budgetBytes)
    : scenarioBudget_(budgetBytes / std::max<std::size_t>(1, scenarioCount)), rows_(2 * scenarioCount * kKindCount) {}

void Shelf::add(const Verdict& verdict, KeptVerdict kept) {
  kept.id = ++count_;
  kept.verdict = verdict;
  kept.bytes = sizeof(kept) + (kept.verdict.witness ? detach(*kept.verdict.witness) : 0);
  const auto added = std::make_shared<const KeptVerdict>(std::move(kept));

  const std::scoped_lock lock(mutex_);
  const std::size_t first = 2 * (verdict.scenario * kKindCount + kindOf(verdict));
  const std::size_t budget = rowBudget(scenarioBudget_, kindOf(verdict));
  const bool full = rows_[first].bytes >= budget;
  Row& row = rows_[full ? first + 1 : first];
  row.verdicts.push_back(added);
  row.bytes += added->bytes;
  while (full && row.verdicts.size() > 1 && row.bytes > budget) {
    row.bytes -= row.verdicts.front()->bytes;
    row.verdicts.pop_front();
  }
}

KeptVerdicts Shelf::after(std::uint64_t id) const {
  KeptVerdicts found;
  {
    const std::scoped_lock lock(mutex_);
    for (const Row& row : rows_) {
      found.insert(found.end(), std::ranges::upper_bound(row.verdicts, id, {}, &KeptVerdict::id), row.verdicts.end());
    }
  }
  std::ranges::sort(found, {}, &KeptVerdict::id);
  return found;
}

std::shared_ptr<const KeptVerdict> Shelf::find(std::uint64_t id) const {
  const std::scoped_lock lock(mutex_);
  for (const Row& row : rows_) {
    const auto place = std::ranges::lower_bound(row.verdicts, id, {}, &KeptVerdict::id);
    if (place != row.verdicts.end() && (*place)->id == id) return *place;
  }
  return nullptr;
}

std::size_t Shelf::size() const {
  const std::scoped_lock lock(mutex_);
  std::size_t size = 0;
  for (const Row& row : rows_) size += row.verdicts.size();
  return size;
}

}  // namespace termos
