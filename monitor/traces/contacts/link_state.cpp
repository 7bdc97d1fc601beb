#include "traces/contacts/link_state.h"

#include <absl/strings/ascii.h>

#include <string>

#include "traces/parsing/words.h"

namespace termos {

std::optional<bool> parseLinkState(std::string_view cell) {
  const std::string word = absl::AsciiStrToLower(std::string(cell));
  for (const std::string_view noun : {"link", "connection", "conn", "contact"}) {
    // LINK_UP, contact-start
    const std::string_view rest = word.starts_with(noun) ? std::string_view(word).substr(noun.size()) : "";
    const Texts verbs = wordsOf(rest, " _-");
    if (verbs.size() == 1 && isStateWord(verbs.front())) return parseLinkState(verbs.front());
  }
  if (isAmong(word,
              "up on connect connected start started begin open opened add added link linked enter join joined found "
              "established active created formed appear appeared gained in u + true yes 1 1.0")) {
    return true;
  }
  if (isAmong(word,
              "down off disconnect disconnected end ended stop stopped close closed remove removed del delete unlink "
              "unlinked exit leave left lost broken inactive destroyed deleted disappear disappeared out d - false no "
              "0 0.0 -1")) {
    return false;
  }
  return std::nullopt;
}

bool isStateWord(std::string_view cell) {
  return parseLinkState(cell) &&
         !isAmong(absl::AsciiStrToLower(std::string(cell)), "0 1 0.0 1.0 -1 true false yes no in out u d");
}

}  // namespace termos
