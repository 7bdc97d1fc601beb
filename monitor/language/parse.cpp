#include "language/parse.h"

#include <fmt/format.h>

#include "language/lexemes.h"
#include "language/tree_builder.h"

namespace termos {
namespace {

using antlr4::Token;

/// After an error, drops the statement, constraint or declaration that holds it, and goes on with the next. ANTLR's
/// own recovery guesses at single tokens, and mostly reports one mistake several times.
class Recovery : public antlr4::DefaultErrorStrategy {
 public:
  Recovery(Tokens& tokens, Reporter& reporter) : tokens_(tokens), reporter_(reporter) {}

  /// How many errors there were, reported or not.
  std::size_t errors() const { return errors_; }

  void sync(antlr4::Parser* /*parser*/) override {}
  Token* recoverInline(antlr4::Parser* parser) override { throw antlr4::InputMismatchException(parser); }

  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override {
    if (failedAt_ != nullptr) return;
    ++errors_;
    failedAt_ = error.getOffendingToken();
    const bool reportedEnd = failedAt_->getType() == Token::EOF && skippedToEnd_;
    if (!reportedEnd) reportSyntaxError(*parser, error, tokens_, reporter_);
  }

  void recover(antlr4::Parser* parser, std::exception_ptr error) override {
    const antlr4::ParserRuleContext& context = *parser->getContext();
    const std::size_t rule = context.getRuleIndex();
    const Token* next = nullptr;
    if (context.parent == nullptr) {
      next = nextDeclaration(context.start);
    } else if ((rule == Parser::RuleStatement || rule == Parser::RuleConstraint) && !opensScenario(context.start)) {
      next = nextItem(context.start);
    }
    if (next == nullptr) std::rethrow_exception(error);
    tokens_.stream().seek(next->getTokenIndex());
    skippedToEnd_ = next->getType() == Token::EOF;
    failedAt_ = nullptr;
  }

 private:
  bool opensScenario(const Token* token) const {
    if (token->getType() != Lexer::SCENARIO || !isWord(tokens_.neighbour(token, 1)->getType())) return false;
    const std::size_t third = tokens_.neighbour(token, 2)->getType();
    return third == Lexer::LBRACE || third == Lexer::STRING;
  }

  /// The first token from the error on that `accepts`, given the braces opened since `first`.
  template <typename Predicate>
  const Token* skip(const Token* first, Predicate accepts) const {
    int depth = 0;
    for (const Token* token = first;; token = tokens_.neighbour(token, 1)) {
      if (token->getType() == Token::EOF) return token;
      if (token != first && opensScenario(token)) return token;
      if (token != first && token->getTokenIndex() >= failedAt_->getTokenIndex() && accepts(token, depth)) return token;
      if (token->getType() == Lexer::LBRACE) ++depth;
      if (token->getType() == Lexer::RBRACE) --depth;
    }
  }

  const Token* nextDeclaration(const Token* first) const {
    return skip(first, [&](const Token* token, int depth) {
      return depth <= 0 && tokens_.beginsLine(token) && isDeclarationKeyword(token->getType()) &&
             token->getType() != Lexer::SCENARIO;
    });
  }

  /// Null if the scenario ends first.
  const Token* nextItem(const Token* first) const {
    const Token* next = skip(first, [&](const Token* token, int depth) {
      return depth == 0 && (token->getType() == Lexer::RBRACE || (tokens_.beginsLine(token) && opensItem(token)));
    });
    return opensScenario(next) ? nullptr : next;
  }

  bool opensItem(const Token* token) const {
    const std::size_t type = token->getType();
    const bool mayOpen = isPlainName(type) || type == Lexer::ABSENT || type == Lexer::UML_FRAGMENT;
    return isStatementKeyword(type) || (mayOpen && !awaitsMore(tokens_.neighbour(token, -1)->getType()));
  }

  Tokens& tokens_;
  Reporter& reporter_;
  const Token* failedAt_ = nullptr;  ///< While the rules unwind.
  bool skippedToEnd_ = false;
  std::size_t errors_ = 0;
};

/// Gives up before its recursion can overflow the stack.
class BoundedParser : public Parser {
 public:
  BoundedParser(Tokens& tokens, Reporter& reporter, std::size_t nesting)
      : TermosParser(&tokens.stream()),
        tokens_(tokens),
        reporter_(reporter),
        nesting_(nesting),
        recovery_(std::make_shared<Recovery>(tokens, reporter)) {
    removeErrorListeners();
    setErrorHandler(recovery_);
    checkBrackets();
  }

  std::size_t errors() const { return recovery_->errors(); }
  bool atEnd() { return getCurrentToken()->getType() == Token::EOF; }

  void enterRule(antlr4::ParserRuleContext* context, std::size_t state, std::size_t rule) override {
    if (rule == RuleBlock) checkDepth(context);
    predictExactly(false);
    TermosParser::enterRule(context, state, rule);
  }

  using TermosParser::enterRecursionRule;
  void enterRecursionRule(antlr4::ParserRuleContext* context, std::size_t state, std::size_t rule,
                          int precedence) override {
    checkDepth(context);
    predictExactly(getCurrentToken()->getType() == Lexer::IF);
    TermosParser::enterRecursionRule(context, state, rule, precedence);
  }

 private:
  /// `if (x) then` may be a call of `if` in the condition of another `if`. The fast prediction, SLL, cannot tell, since
  /// it does not look at what encloses the expression.
  void predictExactly(bool exactly) {
    using antlr4::atn::PredictionMode;
    getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(exactly ? PredictionMode::LL
                                                                                 : PredictionMode::SLL);
  }

  /// Prediction may look through any number of brackets before a rule is entered.
  void checkBrackets() {
    std::size_t depth = 0;
    for (const Token* token : tokens_.stream().getTokens()) {
      const std::size_t type = token->getType();
      if (type == Lexer::LPAREN || type == Lexer::LBRACKET) ++depth;
      if ((type == Lexer::RPAREN || type == Lexer::RBRACKET) && depth > 0) --depth;
      if (type == Lexer::LBRACE || type == Lexer::RBRACE) depth = 0;
      if (depth > nesting_ + 1) refuseNesting(tokens_.span(token), reporter_, nesting_);
    }
  }

  void checkDepth(antlr4::ParserRuleContext* context) {
    // A level is at most two rules, and a few more lead to the first. The tree builder counts exactly.
    const int mostRules = 2 * static_cast<int>(nesting_) + 8;
    if (context->depth() > mostRules) refuseNesting(tokens_.span(getCurrentToken()), reporter_, nesting_);
  }

  Tokens& tokens_;
  Reporter& reporter_;
  std::size_t nesting_;
  std::shared_ptr<Recovery> recovery_;
};

void checkSize(const SourceFile& source, Reporter& reporter, std::size_t limit) {
  if (source.text.size() <= limit) return;
  reporter.giveUp({}, fmt::format("the file is larger than the limit of {} bytes (--max-scenario-size)", limit),
                  "is it a scenario file? If so, split it into several");
}

/// Whether the last token of a declaration is really the first of the next.
bool swallowedKeyword(const Token* last, const Tokens& tokens) {
  if (!isDeclarationKeyword(last->getType()) || !tokens.beginsLine(last)) return false;
  const std::size_t next = tokens.neighbour(last, 1)->getType();
  return next != Token::EOF && !isDeclarationKeyword(next);
}

/// Even without its value, a declaration keeps the uses of its name from being reported too.
void addNameAlone(std::size_t keyword, const syntax::Name& name, syntax::File& file) {
  if (keyword == Lexer::PARAM) file.params.push_back({name});
  if (keyword == Lexer::LINK) file.links.push_back({name});
  if (keyword == Lexer::DEFINE) file.functions.push_back({name});
  if (keyword == Lexer::ZONE) file.zones.push_back({name});
}

void readDeclarations(syntax::File& file, Reporter& reporter, std::size_t nesting) {
  Tokens tokens(file.source->text, reporter);
  BoundedParser parser(tokens, reporter, nesting);
  TreeBuilder builder(tokens, reporter, nesting);
  while (!parser.atEnd()) {
    const std::size_t errorsBefore = parser.errors();
    Parser::DeclarationContext* context = parser.declaration();
    if (parser.errors() == errorsBefore && swallowedKeyword(context->stop, tokens)) {
      reportUnfinishedLine(context->stop, tokens, reporter);
      tokens.stream().seek(context->stop->getTokenIndex());
    }
    const bool whole =
        parser.errors() == errorsBefore && !reporter.hasErrorIn(tokens.span(context->start, context->stop));
    if (whole) {
      builder.addDeclaration(context, file);
    } else if (const Token* name = tokens.neighbour(context->start, 1); name != nullptr && isWord(name->getType())) {
      addNameAlone(context->start->getType(), builder.name(name), file);
    }
  }
}

}  // namespace

syntax::File parse(SourceFile source, std::vector<Diagnostic>& diagnostics, const ScenarioLimits& limits,
                   Origin origin) {
  // A file that is too large may have been read only in part, and must stay too large.
  if (source.text.starts_with(kByteOrderMark) && source.text.size() <= limits.fileBytes) {
    source.text.erase(0, kByteOrderMark.size());
  }
  syntax::File file{std::make_shared<const SourceFile>(std::move(source))};
  try {
    Reporter reporter(*file.source, diagnostics, origin);
    checkSize(*file.source, reporter, limits.fileBytes);
    readDeclarations(file, reporter, limits.nesting);
  } catch (const GaveUp&) {
    return {file.source};
  }
  return file;
}

std::optional<syntax::Expression> parseExpression(const SourceFile& source, std::vector<Diagnostic>& diagnostics,
                                                  Origin origin) {
  try {
    Reporter reporter(source, diagnostics, origin);
    const ScenarioLimits limits;
    checkSize(source, reporter, limits.fileBytes);
    Tokens tokens(source.text, reporter);
    BoundedParser parser(tokens, reporter, limits.nesting);
    Parser::ValueContext* context = parser.value();
    if (reporter.errorCount() > 0) return std::nullopt;
    syntax::Expression expression = TreeBuilder(tokens, reporter, limits.nesting).expression(context->expression());
    if (reporter.errorCount() > 0) return std::nullopt;
    return expression;
  } catch (const GaveUp&) {
    return std::nullopt;
  }
}

}  // namespace termos
