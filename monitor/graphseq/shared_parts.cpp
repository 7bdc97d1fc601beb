#include "graphseq/shared_parts.h"

#include <algorithm>

namespace termos {

SharedParts::SharedParts(const Atom& atom, const World& world)
    : atom_(atom), copy_(atom.formula), watch_(atom.reads, world) {
  findParts(atom.formula, copy_);
}

// Only outside all bodies, where a part cannot depend on a quantifier's member.
void SharedParts::findParts(const Formula& original, Formula& copy) {
  if (original.hasBody()) {
    Reads reads;
    reads.add(original);
    if (reads.presence && reads.roles == 0 && reads.variables.empty()) {
      copy = {};
      parts_.push_back({&original, &copy});
      return;
    }
  }
  const std::size_t outside = original.operands.size() - (original.hasBody() ? 1 : 0);
  for (std::size_t i = 0; i < outside; ++i) findParts(original.operands[i], copy.operands[i]);
}

void SharedParts::begin(Evaluator& evaluator) {
  isAsked_ = true;
  evaluateParts(evaluator);
}

bool SharedParts::refreshParts(Evaluator& evaluator) {
  watch_.refresh();
  return !watch_.readers().empty() && evaluateParts(evaluator);
}

bool SharedParts::evaluateParts(Evaluator& evaluator) {
  const Assignment nobody;
  bool changed = false;
  for (Part& part : parts_) {
    const Value value = evaluator.evaluate(*part.original, {nobody});
    watch_.note(evaluator.cellsRead(), 0, [](ChangeWatch::Reader) { return true; });
    // 1 equals 1.0, but arithmetic on them may differ.
    const auto isSame = [](Value one, Value other) { return one.kind() == other.kind() && one == other; };
    const Value known = *part.value;
    if (isSame(value, known) &&
        (value.kind() != Value::Kind::Set || std::ranges::equal(value.asSet(), known.asSet(), isSame))) {
      continue;
    }
    changed = true;
    part.value = OwnedValue(value);
    part.constant->constant = *part.value;
  }
  usesCopy_ = std::ranges::none_of(parts_, [](const Part& part) { return part.value->isMissing(); });
  return changed;
}

}  // namespace termos
