#pragma once

#include "language/syntax.h"
#include "language/syntax_errors.h"

namespace termos {

[[noreturn]] void refuseNesting(Span span, Reporter& reporter, std::size_t limit);

/// Turns ANTLR's contexts, which must hold no syntax error, into the syntax tree. It refuses the few things that the
/// grammar lets through for the sake of a better message.
class TreeBuilder {
 public:
  TreeBuilder(const Tokens& tokens, Reporter& reporter, std::size_t nesting)
      : tokens_(tokens), reporter_(reporter), nesting_(nesting) {}

  void addDeclaration(Parser::DeclarationContext* context, syntax::File& file);
  syntax::Expression expression(Parser::ExpressionContext* context);
  /// Of a name, a quoted name or a variable.
  syntax::Name name(const antlr4::Token* token);

 private:
  class Level;

  Span span(antlr4::ParserRuleContext* context) const { return tokens_.span(context->start, context->stop); }
  template <typename Context>
  std::vector<syntax::Name> names(const std::vector<Context*>& contexts);

  syntax::Zone zone(Parser::ZoneContext* context);
  syntax::StateRule stateRule(Parser::StateRuleContext* context);
  syntax::Waiver waiver(Parser::WaiverContext* context);
  syntax::Pattern key(Parser::RowContext* context);
  syntax::Scenario scenario(Parser::ScenarioContext* context);
  syntax::Constraint constraint(Parser::ConstraintContext* context);
  syntax::OncePer oncePer(Parser::OncePerContext* context);
  syntax::Tolerance tolerance(Parser::ToleranceContext* context);
  std::vector<syntax::Pattern> patterns(Parser::PatternsContext* context);
  /// What all kinds of event have.
  template <typename Context>
  syntax::Event filteredEvent(Context* context);
  syntax::Event event(Parser::EventContext* context);
  syntax::Event event(Parser::UpdateContext* context);
  syntax::Event event(Parser::FormContext* context);
  static void readPeers(syntax::Event& event, std::vector<syntax::Name> receivers);
  syntax::Block block(const std::vector<Parser::StatementContext*>& contexts);
  syntax::Statement statement(Parser::StatementContext* context);
  syntax::Expression operand(Parser::OperandContext* context);
  OwnedValue literal(const antlr4::Token* token, bool negative);

  const Tokens& tokens_;
  Reporter& reporter_;
  std::size_t nesting_;
  std::size_t depth_ = 0;
};

}  // namespace termos
