#pragma once

// What the editor can ask of a document. Each gives its answer as the protocol's JSON, and has a file of its own.

#include <string>

#include "lsp/trace_names.h"
#include "lsp/workspace.h"

namespace termos::lsp {

/// A document, with all that it may draw on.
struct Context {
  Workspace& workspace;
  TraceLibrary& traces;
  DocumentPointer document;
};

std::string completionAt(const Context& context, std::size_t offset);
std::string hoverAt(const Context& context, std::size_t offset, bool inMarkdown);
std::string definitionAt(const Context& context, std::size_t offset);

/// Without `nested`, a flat list, for an editor that takes no tree.
std::string outlineOf(const Document& document, bool nested);

std::string diagnosticsOf(const Context& context);
/// For the diagnostics on the lines of these bytes.
std::string quickFixesAt(const Context& context, std::size_t begin, std::size_t end);

}  // namespace termos::lsp
