#pragma once

// The values of tokens. One that has none is reported, and gives a missing value or empty text.

#include <string>

#include "language/reporter.h"

namespace termos {

Value readInteger(Span token, bool negative, Reporter& reporter);
Value readReal(Span token, bool negative, Reporter& reporter);
Value readDuration(Span token, bool negative, Reporter& reporter);
std::string readString(Span token, Reporter& reporter);

}  // namespace termos
