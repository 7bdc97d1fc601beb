#pragma once

// Which declared names can be seen from a token, and which one it means.

#include <optional>
#include <string>
#include <vector>

#include "lsp/workspace.h"

namespace termos::lsp {

/// The token that declares a name.
struct Declared {
  DocumentPointer document;
  std::size_t place = 0;
  /// One of the New… uses, or Variable. An `on` rule declares its role by naming it, so this may not be the token's.
  Use as = Use::Other;

  const Token& token() const { return document->skim()[place]; }
};

/// What may stand at this token, by what is expected there. A name comes before those that it hides.
std::vector<Declared> namesFitting(Workspace& workspace, const DocumentPointer& document, std::size_t place);

/// For a declaration, itself.
std::optional<Declared> declarationOf(Workspace& workspace, const DocumentPointer& document, std::size_t place);

/// "role", "param", …
std::string_view nounFor(Use declared);

/// The text that declares it: a whole param, config or event, or the line of a scenario's name.
std::string_view declaringText(const Declared& declared);

}  // namespace termos::lsp
