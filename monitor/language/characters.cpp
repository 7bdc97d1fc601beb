#include "language/characters.h"

#include <utf8proc.h>

namespace termos {
namespace {

bool steersTerminal(int code) {
  const utf8proc_property_t& property = *utf8proc_get_property(code);
  const bool reorders = property.bidi_class != UTF8PROC_BIDI_CLASS_BN && property.category == UTF8PROC_CATEGORY_CF;
  return reorders || property.category == UTF8PROC_CATEGORY_CC || property.category == UTF8PROC_CATEGORY_ZL ||
         property.category == UTF8PROC_CATEGORY_ZP;
}

}  // namespace

Character firstCharacter(std::string_view text) {
  utf8proc_int32_t code = -1;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  return bytes > 0 ? Character{code, static_cast<std::size_t>(bytes)} : Character{};
}

std::string printableSource(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const Character character = firstCharacter(text);
    if (character.code == '\t') {
      out += "    ";
    } else {
      out += character.code < 0 || steersTerminal(character.code) ? "\uFFFD" : text.substr(0, character.bytes);
    }
    text.remove_prefix(character.bytes);
  }
  return out;
}

std::size_t printedWidth(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character character = firstCharacter(text);
    width += static_cast<std::size_t>(utf8proc_charwidth(character.code));
    text.remove_prefix(character.bytes);
  }
  return width;
}

}  // namespace termos
