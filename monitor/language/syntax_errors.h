#pragma once

#include <TermosParser.h>

#include "language/tokens.h"

namespace termos {

using Parser = termos_grammar::TermosParser;

/// Reports what the parser could not read in the language's own words: what was expected, and the likely mistake.
void reportSyntaxError(antlr4::Parser& parser, const antlr4::RecognitionException& error, const Tokens& tokens,
                       Reporter& reporter);

/// Any word may be a name, so an unfinished line can swallow the keyword that begins the next.
void reportUnfinishedLine(const antlr4::Token* keyword, const Tokens& tokens, Reporter& reporter);

}  // namespace termos
