#pragma once

#include <string>

namespace termos {

/// Makes a CURVE key pair. Only its owner can read the secret file. Throws Error, and then leaves both paths as they
/// were.
void writeKeyPair(const std::string& secretPath, const std::string& publicPath);

}  // namespace termos
