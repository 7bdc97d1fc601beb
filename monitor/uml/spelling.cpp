#include "uml/spelling.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>

#include "io/text.h"
#include "language/parse.h"
#include "language/walk.h"

namespace termos::uml {
namespace {

std::optional<syntax::Expression> tryToParse(std::string_view text) {
  std::vector<Diagnostic> ignored;
  return parseExpression({"", std::string(text)}, ignored);
}

std::vector<std::string> linesIn(std::string_view text) {
  return absl::StrSplit(std::string(text), absl::ByAnyChar("\r\n"), absl::SkipEmpty());
}

std::string withoutBrackets(std::string_view condition) {
  std::string text = trimmed(condition);
  const bool enclosed =
      (text.starts_with('[') && text.ends_with(']')) || (text.starts_with('{') && text.ends_with('}'));
  if (!enclosed) return text;
  const std::string inner = text.substr(1, text.size() - 2);
  return tryToParse(inner) ? inner : text;
}

std::size_t declarationsIn(const syntax::File& file) {
  return file.params.size() + file.links.size() + file.functions.size() + file.uses.size() + file.scenarios.size() +
         file.zones.size() + file.rules.size() + file.waivers.size();
}

}  // namespace

std::string trimmed(std::string_view text) {
  std::string result(text);
  absl::StripAsciiWhitespace(&result);
  return result;
}

bool isName(std::string_view text) {
  if (std::ranges::all_of(text, absl::ascii_isascii)) {
    return !text.empty() && !absl::ascii_isdigit(text.front()) &&
           std::ranges::all_of(text, [](char each) { return each == '_' || absl::ascii_isalnum(each); });
  }
  // The grammar knows which other characters are letters.
  const std::optional<syntax::Expression> parsed = tryToParse(text);
  return parsed && parsed->kind == syntax::Expression::Kind::Name && parsed->name.text == text;
}

std::string freshName(std::string_view text, std::set<std::string>& taken) {
  std::string stem;
  for (bool skipped = false; !text.empty();) {
    std::string character;
    appendCharacter(character, takeCharacter(text));
    const bool fits = isName("_" + character);
    if (fits) stem += (skipped && !stem.empty() ? "_" : "") + character;
    skipped = !fits;
  }
  if (stem.empty()) stem = "unnamed";
  if (!isName(stem)) stem.insert(0, "_");
  std::string name = stem;
  for (int number = 2; !taken.insert(name).second; ++number) name = fmt::format("{}_{}", stem, number);
  return name;
}

std::string asString(std::string_view text) {
  return fmt::format(
      "\"{}\"", absl::StrReplaceAll(std::string(text),
                                    {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\r", "\\r"}, {"\t", "\\t"}}));
}

std::string asWord(std::string_view text) { return isName(text) ? std::string(text) : asString(text); }

std::string asName(std::string_view text) {
  std::string name = trimmed(text);
  if (!isName(name)) throw Inexpressible(fmt::format("'{}' is not a name: use letters, digits and _", name));
  return name;
}

std::string asVariable(std::string_view text) {
  std::string name = trimmed(text);
  if (name.starts_with('$')) name.erase(0, 1);
  if (name.empty() || !isName("_" + name)) throw Inexpressible(fmt::format("'{}' is not a variable, as $k is", text));
  return "$" + name;
}

std::string asExpression(std::string_view text) {
  if (trimmed(text).empty()) throw Inexpressible("an expression is missing");
  std::vector<Diagnostic> diagnostics;
  const std::optional<syntax::Expression> parsed = parseExpression({"", std::string(text)}, diagnostics);
  if (!parsed) {
    throw Inexpressible(fmt::format("'{}' is not an expression ({})", trimmed(text), diagnostics.at(0).message));
  }
  // The span ends before any last comment, which would swallow the rest of the statement.
  std::string result;
  for (const std::string& line : linesIn(text.substr(parsed->span.begin, parsed->span.end - parsed->span.begin))) {
    result += (result.empty() ? "" : "\n  ") + trimmed(line);
  }
  return result;
}

std::string asCondition(std::string_view text) { return asExpression(withoutBrackets(text)); }

std::string asZoneOrRule(std::string_view text) {
  std::vector<Diagnostic> diagnostics;
  const syntax::File file = parse({"", std::string(text)}, diagnostics);
  if (!diagnostics.empty() || declarationsIn(file) != 1 || file.zones.size() + file.rules.size() != 1) {
    throw Inexpressible(fmt::format("'{}' is not one zone or rule{}", trimmed(text),
                                    diagnostics.empty() ? "" : " (" + diagnostics[0].message + ")"));
  }
  return indented(trimmed(text), "");
}

std::string asWaiver(std::string_view text) {
  std::vector<Diagnostic> diagnostics;
  const syntax::File file = parse({"", std::string(text)}, diagnostics);
  if (!diagnostics.empty() || file.waivers.size() != 1 || declarationsIn(file) != 1) {
    throw Inexpressible(fmt::format("'{}' is not one waiver{}", trimmed(text),
                                    diagnostics.empty() ? "" : " (" + diagnostics[0].message + ")"));
  }
  return indented(trimmed(text), "");
}

std::set<std::string> labelsIn(std::string_view condition) {
  using Kind = syntax::Expression::Kind;
  std::set<std::string> labels;
  const std::optional<syntax::Expression> parsed = tryToParse(withoutBrackets(condition));
  if (!parsed) return labels;
  forEachPart(*parsed, [&](const syntax::Expression& part) {
    const bool takesLabel = part.kind == Kind::Call && (part.name.text == "time" || part.name.text == "peer");
    if (takesLabel && !part.operands.empty()) labels.insert(part.operands[0].name.text);
    if (part.kind == Kind::Access) labels.insert(part.name.text);
  });
  return labels;
}

std::string eventNameIn(std::string_view messageName) {
  const std::string name = trimmed(messageName);
  return name.ends_with(')') ? trimmed(name.substr(0, name.find('('))) : name;
}

std::string indented(std::string_view text, std::string_view margin) {
  std::string result;
  for (const std::string& line : linesIn(text)) result += fmt::format("{}{}\n", margin, line);
  return result;
}

std::string asComment(std::string_view text) {
  std::string result;
  for (const std::string& line : linesIn(text)) result += fmt::format("# {}\n", printable(line));
  return result;
}

}  // namespace termos::uml
