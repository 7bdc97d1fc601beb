#include "language/uses.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <set>

#include "core/error.h"
#include "language/parse.h"

namespace termos {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxUsedFiles = 256;

template <typename Declaration>
std::uint32_t offsetOf(const Declaration& declaration) {
  return declaration.name.span.begin;
}
std::uint32_t offsetOf(const syntax::StateRule& rule) { return rule.span.begin; }

/// Moves the declarations that begin before `offset` to the end of `into`.
template <typename Declaration>
void moveThoseBefore(std::uint32_t offset, std::vector<Declaration>& from, std::vector<Declaration>& into) {
  const auto end = std::ranges::find_if(from, [&](const Declaration& each) { return offsetOf(each) >= offset; });
  std::move(from.begin(), end, std::back_inserter(into));
  from.erase(from.begin(), end);
}

/// Gathers the declarations of a file and of those that it uses, in the order in which they would stand.
class Gatherer {
 public:
  Gatherer(std::vector<Diagnostic>& diagnostics, const ScenarioLimits& limits, UseFinder& finder)
      : diagnostics_(diagnostics), limits_(limits), finder_(finder) {}

  syntax::File gather(syntax::File own) && {
    whole_ = {.source = own.source, .scenarios = std::move(own.scenarios), .uses = own.uses, .waivers = own.waivers};
    try {
      Reporter reporter(*own.source, diagnostics_);
      add(own, reporter);
      if (reporter.errorCount() == 0) return std::move(whole_);
    } catch (const GaveUp&) {
      // The reason is among the diagnostics.
    }
    return {own.source};
  }

 private:
  void add(syntax::File& file, Reporter& reporter) {
    chain_.push_back(file.source->path);
    for (const syntax::Name& use : file.uses) {
      takeDeclarations(file, use.span.begin);
      follow(use, reporter);
    }
    takeDeclarations(file, UINT32_MAX);
    chain_.pop_back();
  }

  void takeDeclarations(syntax::File& file, std::uint32_t before) {
    moveThoseBefore(before, file.params, whole_.params);
    moveThoseBefore(before, file.links, whole_.links);
    moveThoseBefore(before, file.functions, whole_.functions);
    moveThoseBefore(before, file.zones, whole_.zones);
    moveThoseBefore(before, file.rules, whole_.rules);
  }

  void follow(const syntax::Name& use, Reporter& reporter) {
    SourceFile source;
    try {
      source = finder_.find(chain_.back(), use.text, limits_);
    } catch (const Error& error) {
      reporter.error(use.span, error.what(),
                     "name a file, with its ending; the path starts from this file's folder, or else from that of the "
                     "shipped packs");
      return;
    }
    if (const auto first = std::ranges::find(chain_, source.path); first != chain_.end()) {
      reporter.error(use.span,
                     fmt::format("this closes a circle: {} uses {}", fmt::join(first, chain_.end(), " uses "), *first),
                     "move what they share into a file of its own, and use that in each");
      return;
    }
    if (!taken_.insert(source.path).second) return;
    if (taken_.size() > kMaxUsedFiles) {
      reporter.giveUp(use.span, fmt::format("a file can draw on at most {} others", kMaxUsedFiles),
                      "join some of them");
    }
    const std::size_t told = diagnostics_.size();
    syntax::File used = parse(std::move(source), diagnostics_, limits_, Origin::Other);
    if (diagnostics_.size() > told) throw GaveUp();
    whole_.usedFiles.push_back(used.source);
    add(used, reporter);
  }

  std::vector<Diagnostic>& diagnostics_;
  const ScenarioLimits& limits_;
  UseFinder& finder_;
  syntax::File whole_;
  std::vector<std::string> chain_;  ///< The paths from the first file to the one being read.
  std::set<std::string> taken_;
};

}  // namespace

fs::path fileIdentity(const fs::path& path) {
  std::error_code error;
  const fs::path canonical = fs::weakly_canonical(path, error);
  return error ? path : canonical;
}

SourceFile readSourceFile(const std::filesystem::path& path, const ScenarioLimits& limits) {
  std::ifstream stream(path, std::ios::binary);
  std::string text;
  std::array<char, 1 << 14> chunk{};
  // Just enough of a file that is too large for the parser to refuse it.
  while (stream && text.size() <= limits.fileBytes) {
    stream.read(chunk.data(), chunk.size());
    text.append(chunk.data(), static_cast<std::size_t>(stream.gcount()));
  }
  if (!stream && !stream.eof()) {
    throw Error(fmt::format("{}: cannot read: {}", path.string(), std::generic_category().message(errno)));
  }
  return {path.string(), std::move(text)};
}

std::vector<SourceFile> filesAmong(const std::vector<UsedFile>& used) {
  std::vector<SourceFile> files;
  for (const UsedFile& use : used) {
    if (std::ranges::count(files, use.file.path, &SourceFile::path) == 0) files.push_back(use.file);
  }
  return files;
}

SourceFile UseFinder::find(const std::string& user, const std::string& written, const ScenarioLimits& limits) {
  for (const UsedFile& known : found_) {
    if (known.user == user && known.written == written) return known.file;
  }
  if (!packs_) throw Error(fmt::format("'{}' was not kept with this file", written));
  usualPath(user);
  const std::string path = usualPath(locate(user, written));
  // A file is read once, so that all its users get the same text even if it is being edited.
  const auto read = std::ranges::find(found_, path, [](const UsedFile& known) { return known.file.path; });
  if (const std::string* unsaved = unsavedText(path)) {
    found_.push_back({user, written, {path, *unsaved}});
  } else {
    found_.push_back({user, written, read != found_.end() ? read->file : readSourceFile(path, limits)});
  }
  return found_.back().file;
}

fs::path UseFinder::locate(const std::string& user, const std::string& written) const {
  std::error_code ignored;
  for (const fs::path& path : {fs::path(user).parent_path() / written, packs_->empty() ? "" : *packs_ / written}) {
    if (!fs::is_regular_file(path, ignored) && unsavedText(path) == nullptr) continue;
    // "a/../b" is not "b" if a is a link.
    const fs::path shorter = path.lexically_normal();
    return fs::equivalent(path, shorter, ignored) ? shorter : path;
  }
  throw Error(fmt::format("there is no file '{}'", written));
}

const std::string& UseFinder::usualPath(const fs::path& path) {
  return usualPaths_.emplace(fileIdentity(path), path.string()).first->second;
}

void UseFinder::prefer(SourceFile unsaved) { unsaved_[fileIdentity(unsaved.path)] = std::move(unsaved.text); }

const std::string* UseFinder::unsavedText(const fs::path& path) const {
  const auto found = unsaved_.find(fileIdentity(path));
  return found != unsaved_.end() ? &found->second : nullptr;
}

syntax::File parseWithUses(SourceFile source, std::vector<Diagnostic>& diagnostics, const ScenarioLimits& limits,
                           UseFinder& finder) {
  syntax::File own = parse(std::move(source), diagnostics, limits);
  return own.uses.empty() ? std::move(own) : Gatherer(diagnostics, limits, finder).gather(std::move(own));
}

syntax::File parseWithUses(SourceFile source, std::vector<Diagnostic>& diagnostics, const ScenarioLimits& limits) {
  UseFinder finder;
  return parseWithUses(std::move(source), diagnostics, limits, finder);
}

}  // namespace termos
