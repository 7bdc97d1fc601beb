#include "lsp/document.h"

#include <fmt/format.h>
#include <uriparser/Uri.h>

#include <algorithm>
#include <filesystem>

#include "io/json_object.h"
#include "io/text.h"
#include "language/limits.h"

namespace termos::lsp {
namespace {

std::size_t codeUnitsOf(char32_t character) { return character > 0xFFFF ? 2 : 1; }

}  // namespace

std::string pathOf(const std::string& uri) {
  std::string path(uri.size() + 1, '\0');
  if (!uri.starts_with("file:/") || uriUriStringToUnixFilenameA(uri.c_str(), path.data()) != URI_SUCCESS) return uri;
  path.resize(path.find('\0'));
  // What is left of file://HOST/PATH begins with the host.
  return path.find('/') != std::string::npos ? path.substr(path.find('/')) : uri;
}

std::string uriOf(const std::string& path) {
  const std::string whole = std::filesystem::absolute(path).lexically_normal();
  std::string uri(std::string_view("file://").size() + 3 * whole.size() + 1, '\0');
  uriUnixFilenameToUriStringA(whole.c_str(), uri.data());
  uri.resize(uri.find('\0'));
  return uri;
}

Document::Document(std::string uri, SourceFile source, std::optional<std::int64_t> version)
    : uri_(std::move(uri)), source_(std::move(source)), version_(version), lineStarts_{0} {
  const std::string& all = source_.text;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i] == '\n' || (all[i] == '\r' && all[i + 1] != '\n')) lineStarts_.push_back(i + 1);
  }
  // A larger file is refused anyway.
  if (all.size() <= ScenarioLimits().fileBytes) skim_ = lsp::skim(all);
}

std::size_t Document::lineOf(std::size_t offset) const {
  return std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin() - 1;
}

std::size_t Document::offsetOf(TextPosition position) const {
  if (position.line >= lineStarts_.size()) return text().size();
  std::string_view rest = text().substr(lineStarts_[position.line]);
  for (std::size_t units = 0; units < position.character && !rest.empty() && rest[0] != '\r' && rest[0] != '\n';) {
    units += codeUnitsOf(takeCharacter(rest));
  }
  return text().size() - rest.size();
}

TextPosition Document::positionOf(std::size_t offset) const {
  TextPosition position{lineOf(offset)};
  const std::size_t start = lineStarts_[position.line];
  for (std::string_view before = text().substr(start, offset - start); !before.empty();) {
    position.character += codeUnitsOf(takeCharacter(before));
  }
  return position;
}

std::size_t Document::offsetOfDiagnostic(std::size_t offset) const {
  return offset + (text().starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

std::string Document::range(std::size_t begin, std::size_t end) const {
  const auto positionJson = [&](std::size_t offset) {
    const TextPosition position = positionOf(offset);
    return JsonObject().number("line", position.line).number("character", position.character).done();
  };
  return JsonObject().json("start", positionJson(begin)).json("end", positionJson(end)).done();
}

std::string Document::location(std::size_t begin, std::size_t end) const {
  return JsonObject().text("uri", uri_).json("range", range(begin, end)).done();
}

std::string Document::edit(std::size_t begin, std::size_t end, std::string_view text) const {
  return JsonObject().json("range", range(begin, end)).text("newText", text).done();
}

std::string jsonList(const std::vector<std::string>& items) { return fmt::format("[{}]", fmt::join(items, ",")); }

}  // namespace termos::lsp
