#pragma once

// The operators and built-in functions whose arguments are all values. Each throws EvaluationError.

#include <string>

#include "checker/topology.h"

namespace termos::reference {

/// `topology` may be null in a constant.
Value applyToOne(const std::string& name, const Value& value, const Topology* topology);
Value applyToTwo(const std::string& name, const Value& left, const Value& right, const Topology* topology);

Point positionOf(const Topology& topology, const Value& node);

/// Its id, if the value is that of a present node.
std::optional<std::string> presentNode(const Topology& topology, const Value& value);

}  // namespace termos::reference
