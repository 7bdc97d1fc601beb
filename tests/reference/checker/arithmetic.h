#pragma once

#include "checker/value.h"

namespace termos::reference {

/// `sign` is one of + - * / and % (for `mod`). Throws EvaluationError.
Value calculate(char sign, const Value& left, const Value& right);

Value negated(const Value& value);

/// Of two numbers or two durations.
bool less(const Value& left, const Value& right);

/// When a timer of this length, set at `start`, is due. Throws EvaluationError.
Nanoseconds dueTime(Nanoseconds start, const Value& length);

/// The exact sum, rounded once: an integer if all the numbers are, and of kind Overflow if it is too large.
Value exactTotal(const std::vector<Value>& numbers);

/// Whether `part` is more than `share` of `whole`.
bool exceedsShare(std::int64_t part, std::int64_t whole, const Value& share);

}  // namespace termos::reference
