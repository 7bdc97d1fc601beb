#pragma once

// Patterns and one-event forms. Each function binds variables as it goes, even if it then fails, and may throw
// EvaluationError.

#include <string>
#include <vector>

#include "checker/evaluate.h"

namespace termos::reference {

/// Binds the variable if it is unbound, and else compares.
bool unify(Values& variables, const std::string& variable, const Value& value);

bool matchValue(const syntax::Expression& pattern, const Value& value, Environment& environment);

bool matchPatterns(const std::vector<syntax::Pattern>& patterns, const Values& fields, Environment& environment);

/// Whether `event` is the first event of `form`. It binds the form's label too.
bool matchForm(const syntax::Event& form, const Event& event, Environment& environment);

/// The kind of the form's first event.
Event::Kind firstEventOf(const syntax::Event& form);

}  // namespace termos::reference
