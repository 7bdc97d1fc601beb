#include "lsp/workspace.h"

#include <algorithm>

#include "core/error.h"

namespace termos::lsp {
namespace {

namespace fs = std::filesystem;

void addOnce(const DocumentPointer& document, std::vector<DocumentPointer>& found) {
  if (document && std::ranges::count(found, document) == 0) found.push_back(document);
}

}  // namespace

void Workspace::open(const std::string& uri, std::string text, std::int64_t version) {
  open_[uri] = std::make_shared<const Document>(uri, SourceFile{pathOf(uri), std::move(text)}, version);
}

UseFinder Workspace::useFinder() const {
  UseFinder finder(packs_);
  for (const auto& [uri, document] : open_) finder.prefer(document->source());
  return finder;
}

DocumentPointer Workspace::openAt(const fs::path& identity) const {
  for (const auto& [uri, document] : open_) {
    if (fileIdentity(document->source().path) == identity) return document;
  }
  return nullptr;
}

DocumentPointer Workspace::documentOf(const SourceFile& file) {
  const fs::path identity = fileIdentity(file.path);
  if (DocumentPointer open = openAt(identity)) return open;
  // An editor that opens the file will not count its byte-order mark.
  std::string text = file.text.substr(file.text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  DocumentPointer& known = skimmed_[identity];
  if (!known || known->text() != text) {
    known = std::make_shared<const Document>(uriOf(file.path), SourceFile{file.path, std::move(text)});
  }
  return known;
}

DocumentPointer Workspace::usedBy(const Document& user, const std::string& written) {
  try {
    return documentOf(useFinder().find(user.source().path, written, {}));
  } catch (const Error&) {
    return nullptr;  // A diagnostic says why.
  }
}

std::vector<DocumentPointer> Workspace::withUsed(const DocumentPointer& document) {
  std::vector<DocumentPointer> found = {document};
  for (std::size_t next = 0; next < found.size(); ++next) {
    const DocumentPointer user = found[next];
    for (const Token& token : user->skim().tokens) {
      if (token.use == Use::Path) addOnce(usedBy(*user, token.name()), found);
    }
  }
  return found;
}

std::vector<DocumentPointer> Workspace::around(const DocumentPointer& document) {
  std::vector<DocumentPointer> found = {document};
  addFilesBelow(fs::path(document->source().path).parent_path(), found);
  for (const auto& [uri, open] : open_) addOnce(open, found);
  addFilesBelow(packs_, found);
  return found;
}

void Workspace::addFilesBelow(const fs::path& folder, std::vector<DocumentPointer>& found) {
  // The folder may be a whole home folder, and this runs after each change.
  constexpr int kDeepest = 2;
  constexpr std::size_t kMostEntries = 5000;
  std::vector<std::pair<int, fs::path>> paths;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
  for (std::size_t seen = 0; !error && entry != fs::end(entry) && seen < kMostEntries; entry.increment(error), ++seen) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || entry.depth() == kDeepest) entry.disable_recursion_pending();
    std::error_code ignored;
    if (!hidden && entry->path().extension() == ".termos" && entry->is_regular_file(ignored)) {
      paths.emplace_back(entry.depth(), entry->path());
    }
  }
  std::ranges::sort(paths);
  for (const auto& [depth, path] : paths) {
    try {
      addOnce(documentOf(readSourceFile(path)), found);
    } catch (const Error&) {
      // A file that cannot be read has no scenario to offer.
    }
  }
}

}  // namespace termos::lsp
