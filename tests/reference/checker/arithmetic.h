#pragma once

#include "checker/value.h"

namespace termos::reference {

/// `sign` is one of + - * / and % (for `mod`). Throws EvaluationError.
Value calculate(char sign, const Value& left, const Value& right);

Value negated(const Value& value);

/// Of two numbers or two durations.
bool less(const Value& left, const Value& right);

}  // namespace termos::reference
