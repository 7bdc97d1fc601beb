#include "stream/utf8.h"

#include <simdjson.h>

namespace termos {

bool isUtf8(std::string_view text) { return text.empty() || simdjson::validate_utf8(text); }

}  // namespace termos
