#pragma once

#include <string>

#include "lab/nodes/channel.h"

namespace termos::lab {

/// In the nursery, a tmpfs here has a folder for each node, which so lasts when the node is killed.
inline constexpr const char* kNodeFolders = "/run";
/// Where a node sees its own.
inline constexpr const char* kOwnFolder = "/run/node";

/// Where a node's commands are looked for: the user's PATH, and then where Debian keeps daemons.
std::string commandPath();

/// The life of a node's process 1. It builds the node that the lab describes, answers Ready with the descriptors of its
/// NodeNetwork, and from Go on runs the commands, and reports each that starts and any that fails.
[[noreturn]] void runNodeInit(const Channel& lab);

}  // namespace termos::lab
