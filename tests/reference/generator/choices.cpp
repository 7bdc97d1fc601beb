#include "generator/choices.h"

namespace termos::reference {
namespace {

bool skip(std::string_view& text, std::string_view mark) {
  const bool found = text.starts_with(mark);
  if (found) text.remove_prefix(mark.size());
  return found;
}

/// Takes `text` up to the end of the current alternative, and writes it with its choices made.
std::string expand(Random& random, std::string_view& text) {
  std::string written;
  while (!text.empty() && !text.starts_with('|') && !text.starts_with("»")) {
    if (skip(text, "«")) {
      std::vector<std::string> alternatives = {expand(random, text)};
      while (skip(text, "|")) alternatives.push_back(expand(random, text));
      skip(text, "»");
      written += random.pick(alternatives);
    } else {
      written += text.front();
      text.remove_prefix(1);
    }
  }
  return written;
}

}  // namespace

std::string choose(Random& random, std::string_view text) { return expand(random, text); }

}  // namespace termos::reference
