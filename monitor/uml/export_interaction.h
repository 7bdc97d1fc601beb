#pragma once

#include "uml/model_writer.h"

namespace termos::uml {

/// Adds a scenario's event view to its package.
void exportInteraction(const syntax::Scenario& scenario, pugi::xml_node package, ModelWriter& writer);

}  // namespace termos::uml
