#pragma once

#include <string>

namespace termos {

/// Whether what follows -o is a folder: one that exists, or a name without an extension.
bool namesFolder(const std::string& path);

/// Replaces the file, or writes to standard output for "-". Throws Error.
void writeWholeFile(const std::string& path, std::string text);

}  // namespace termos
