#pragma once

// The static checks, a pass each. They take a scenario as the resolver leaves it, refused parts included.

#include "language/reporter.h"
#include "language/syntax.h"

namespace termos {

/// Where `assert`, `change`, `consider` and the rest may stand.
void checkStructure(const syntax::Scenario& written, Reporter& reporter);

/// That each configuration can hold, and differs from the one before.
void checkConfigurations(const Scenario& scenario, Reporter& reporter);

/// That roles act and are read only where they are present, linked and covered by `over`.
void checkRoles(const Scenario& scenario, Reporter& reporter);

/// That labels and variables are bound before they are read, and that nothing is evaluated before a run starts.
void checkBindings(const syntax::Scenario& written, const Scenario& scenario, Reporter& reporter);

/// That a file's `on` rules read only what their events bind, and that their writes fit together.
void checkRules(const std::vector<syntax::StateRule>& written, const std::vector<StateRule>& rules, Reporter& reporter);

/// What is allowed but seldom meant. These three take only scenarios without errors.
void warnOfConfigurations(const syntax::Scenario& written, const Scenario& scenario, Reporter& reporter);
void warnOfCost(const syntax::Scenario& written, const Scenario& scenario, Reporter& reporter);
void warnOfSteps(const Scenario& scenario, Reporter& reporter);

/// Takes only a file without errors.
void warnOfParams(const syntax::File& file, Reporter& reporter);

}  // namespace termos
