#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace termos {

/// The folder of the running program, where the adapter programs are too.
std::filesystem::path programFolder();

/// ../share/termos from there, in the build tree as when installed. The shipped packs are in its scenarios/.
std::filesystem::path dataFolder();

/// The file at `place` or, if there is none, the one that lies so among the shipped packs, such as aodv/faults.toml.
std::filesystem::path givenOrShipped(const std::string& place);

/// The shipped mappings. It lies among the packs, and is none.
std::filesystem::path mappingsFolder();

/// The way to it from the current folder if it lies below that, or else its whole path: for the user to type.
std::string typedPath(const std::filesystem::path& path);

std::vector<std::string> packNames();

}  // namespace termos
