#include "differential/shrink.h"

#include <algorithm>
#include <utility>

namespace termos::reference {
namespace {

/// Of the bracket that closes the one at `open`.
std::size_t closing(const std::string& text, std::size_t open) {
  int depth = 0;
  for (std::size_t place = open; place < text.size(); ++place) {
    if (text[place] == '{' || text[place] == '(') ++depth;
    if ((text[place] == '}' || text[place] == ')') && --depth == 0) return place;
  }
  return text.size() - 1;
}

/// The text with a parenthesis between `begin` and `end` replaced by a constant, or by one of those in it.
void addSimplerExpressions(const std::string& text, std::size_t begin, std::size_t end,
                           std::vector<std::string>& cuts) {
  for (std::size_t open = text.find('(', begin); open < end; open = text.find('(', open + 1)) {
    const std::size_t close = closing(text, open);
    const auto replaceBy = [&](const std::string& part) {
      if (part.size() < close + 1 - open) cuts.push_back(std::string(text).replace(open, close + 1 - open, part));
    };
    for (const char* constant : {"", "true", "false", "1", "[]", "a", "1s"}) replaceBy(constant);
    for (std::size_t inner = text.find('(', open + 1); inner < close; inner = text.find('(', closing(text, inner))) {
      replaceBy(text.substr(inner, closing(text, inner) + 1 - inner));
    }
  }
}

/// The text with something taken from the line that begins at `begin`, the boldest cut first.
std::vector<std::string> cutsOfLine(const std::string& text, std::size_t begin) {
  const std::size_t end = text.find('\n', begin);
  const auto cut = [&](std::size_t from, std::size_t to) { return std::string(text).erase(from, to - from); };
  std::vector<std::string> cuts;
  if (text[end - 1] == '{') {
    const std::size_t close = closing(text, end - 1);
    std::size_t last = close;
    while (text[last + 1] != '\n') last = closing(text, text.find('{', last));
    cuts.push_back(text[begin] == '}' ? cut(begin, close) : cut(begin, last + 2));
    cuts.push_back(cut(close, last + 2).erase(begin, end + 1 - begin));
  } else if (text[begin] != '}') {
    cuts.push_back(cut(begin, end + 1));
    if (text.compare(begin, 7, "assert ") == 0 && end - begin > 11)
      cuts.push_back(cut(begin + 7, end).insert(begin + 7, "true"));
  }
  for (const char* tail : {" where ", " gap ", " for ", " per ", " : "}) {
    if (const std::size_t from = text.find(tail, begin); from < end) cuts.push_back(cut(from, end));
  }
  // Two spaces part a rule's event from its write.
  if (const std::size_t from = text.find(" where ", begin); from < end && text.find("  ", from) < end) {
    cuts.push_back(cut(from, text.find("  ", from)));
  }
  addSimplerExpressions(text, begin, end, cuts);
  return cuts;
}

class Shrinker {
 public:
  Shrinker(Case failing, const std::function<bool(const Case&)>& fails) : best_(std::move(failing)), fails_(fails) {}

  Case run() {
    while (std::exchange(progressed_, false)) {
      dropRuns(&Case::files);
      dropRuns(&Case::trace);
      for (std::size_t file = 0; file < best_.files.size(); ++file) cutText(file);
      dropFields();
    }
    return best_;
  }

 private:
  bool attempt(const std::function<void(Case&)>& edit) {
    Case smaller = best_;
    edit(smaller);
    if (!fails_(smaller)) return false;
    best_ = smaller;
    progressed_ = true;
    return true;
  }

  template <typename Item>
  void dropRuns(std::vector<Item> Case::*list) {
    for (std::ptrdiff_t length = std::ssize(best_.*list) / 2; length > 0; length /= 2) {
      for (std::ptrdiff_t first = 0; first + length <= std::ssize(best_.*list);) {
        const auto drop = [&](Case& smaller) {
          (smaller.*list).erase((smaller.*list).begin() + first, (smaller.*list).begin() + first + length);
        };
        if (!attempt(drop)) first += length;
      }
    }
  }

  void cutText(std::size_t file) {
    for (std::size_t begin = 0; begin < best_.files[file].size();) {
      const auto keepsFailing = [&](const std::string& text) {
        return attempt([&](Case& smaller) { smaller.files[file] = text; });
      };
      if (std::ranges::none_of(cutsOfLine(best_.files[file], begin), keepsFailing)) {
        begin = best_.files[file].find('\n', begin) + 1;
      }
    }
  }

  void dropFields() {
    for (std::size_t event = 0; event < best_.trace.size(); ++event) {
      for (const auto& field : Values(best_.trace[event].fields)) {
        attempt([&](Case& smaller) { smaller.trace[event].fields.erase(field.first); });
      }
    }
  }

  Case best_;
  const std::function<bool(const Case&)>& fails_;
  bool progressed_ = true;
};

}  // namespace

Case shrink(Case failing, const std::function<bool(const Case&)>& fails) {
  return Shrinker(std::move(failing), fails).run();
}

}  // namespace termos::reference
