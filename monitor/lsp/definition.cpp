#include "lsp/features.h"
#include "lsp/names.h"

namespace termos::lsp {

std::string definitionAt(const Context& context, std::size_t offset) {
  const Skim& skim = context.document->skim();
  const std::size_t place = skim.nameAt(offset);
  if (skim[place].use == Use::Path) {
    const DocumentPointer used = context.workspace.usedBy(*context.document, skim[place].name());
    return used ? used->location(0, 0) : "null";
  }
  const std::optional<Declared> declared = declarationOf(context.workspace, context.document, place);
  return declared ? declared->document->location(declared->token().begin, declared->token().end()) : "null";
}

}  // namespace termos::lsp
