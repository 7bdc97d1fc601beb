#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "language/uses.h"
#include "lsp/document.h"

namespace termos::lsp {

/// The files that the editor has open, and through them those on the disk. An open file's text outranks the disk's.
class Workspace {
 public:
  /// `packs` is the folder of the shipped packs.
  explicit Workspace(std::filesystem::path packs) : packs_(std::move(packs)) {}

  /// Also for each later version.
  void open(const std::string& uri, std::string text, std::int64_t version);
  void close(const std::string& uri) { open_.erase(uri); }
  /// By URI.
  const std::map<std::string, DocumentPointer>& openDocuments() const { return open_; }

  const std::filesystem::path& packs() const { return packs_; }
  UseFinder useFinder() const;
  DocumentPointer documentOf(const SourceFile& file);
  /// The file that a `use` names, or null.
  DocumentPointer usedBy(const Document& user, const std::string& written);
  /// The document, and then all that it draws on through `use`.
  std::vector<DocumentPointer> withUsed(const DocumentPointer& document);

  /// The files whose scenarios a waiver in this one may mean, the likeliest first: itself, those in and just below its
  /// folder, the other open ones, and the shipped packs.
  std::vector<DocumentPointer> around(const DocumentPointer& document);

 private:
  DocumentPointer openAt(const std::filesystem::path& identity) const;
  void addFilesBelow(const std::filesystem::path& folder, std::vector<DocumentPointer>& found);

  std::filesystem::path packs_;
  std::map<std::string, DocumentPointer> open_;
  std::map<std::filesystem::path, DocumentPointer> skimmed_;  ///< Files on the disk, as they were last read.
};

}  // namespace termos::lsp
