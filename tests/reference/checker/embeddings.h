#pragma once

#include <string>
#include <utility>
#include <vector>

#include "checker/evaluate.h"

namespace termos::reference {

using RolePair = std::pair<std::string, std::string>;

/// Every way to give the roles distinct present nodes, such that each of `links` joins two linked nodes.
std::vector<Cast> findEmbeddings(const std::vector<std::string>& roles, const std::vector<RolePair>& links,
                                 const Topology& topology);

/// Whether the links make one graph of all the roles.
bool connects(const std::vector<std::string>& roles, const std::vector<RolePair>& links);

}  // namespace termos::reference
