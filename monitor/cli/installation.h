#pragma once

#include <filesystem>

namespace termos {

/// The folder of the running program, where the adapter programs are too.
std::filesystem::path programFolder();

/// ../share/termos from there, in the build tree as when installed. The shipped packs are in its scenarios/.
std::filesystem::path dataFolder();

}  // namespace termos
