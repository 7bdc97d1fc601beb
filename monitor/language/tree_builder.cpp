#include "language/tree_builder.h"

#include <fmt/format.h>

#include "language/literals.h"
#include "language/parse.h"
#include "language/wording.h"

namespace termos {
namespace {

using WrittenStatement = syntax::Statement::Kind;
using WrittenExpression = syntax::Expression::Kind;

WrittenStatement statementKind(Parser::StatementContext* context) {
  if (context->keyword == nullptr)
    return context->RECEIVES() != nullptr ? WrittenStatement::Receives : WrittenStatement::Event;
  // In the order of the tokens.
  constexpr std::array kKinds = {WrittenStatement::Change,   WrittenStatement::Check,   WrittenStatement::Await,
                                 WrittenStatement::Wait,     WrittenStatement::Let,     WrittenStatement::Par,
                                 WrittenStatement::Alt,      WrittenStatement::Opt,     WrittenStatement::Either,
                                 WrittenStatement::Consider, WrittenStatement::Without, WrittenStatement::Within,
                                 WrittenStatement::Repeat,   WrittenStatement::Assert};
  static_assert(kKinds.size() == Lexer::ASSERT - Lexer::CHANGE + 1);
  const std::size_t type = context->keyword->getType();
  // A UML fragment is refused. As a `par`, its steps are still checked.
  return isStatementKeyword(type) ? kKinds[type - Lexer::CHANGE] : WrittenStatement::Par;
}

bool isComparison(const Parser::ExpressionContext* context) {
  const std::size_t type = context->op != nullptr ? context->op->getType() : 0;
  return type == Lexer::EQUAL || type == Lexer::AT_MOST || type == Lexer::COMPARISON || type == Lexer::SET_COMPARISON;
}

WrittenExpression binderKind(std::size_t keyword) {
  if (keyword == Lexer::FORALL) return WrittenExpression::ForAll;
  if (keyword == Lexer::EXISTS) return WrittenExpression::Exists;
  if (keyword == Lexer::SELECT) return WrittenExpression::Select;
  return keyword == Lexer::SUM ? WrittenExpression::Sum : WrittenExpression::Closure;
}

WrittenExpression operandKind(Parser::OperandContext* context) {
  if (context->VARIABLE() != nullptr) return WrittenExpression::Variable;
  if (context->callee != nullptr) return WrittenExpression::Call;
  if (context->valueName() != nullptr) return WrittenExpression::Name;
  if (context->name() == nullptr) return WrittenExpression::List;
  if (context->LBRACKET() == nullptr) return WrittenExpression::Access;
  return context->word(1) != nullptr ? WrittenExpression::RowField : WrittenExpression::Row;
}

/// The token of a number or duration that stands alone, or null.
const antlr4::Token* numberIn(Parser::ExpressionContext* context) {
  const antlr4::Token* token = context->operand() != nullptr ? context->operand()->literal : nullptr;
  return token != nullptr && token->getType() != Lexer::STRING && token->getType() != Lexer::BOOLEAN ? token : nullptr;
}

}  // namespace

void refuseNesting(Span span, Reporter& reporter, std::size_t limit) {
  reporter.giveUp(span, fmt::format("this is nested more than {} levels deep (--max-nesting)", limit),
                  "blocks, brackets and each operator of a chain count; split it, or test a set with 'includes'");
}

/// Counts one level of nesting while it lives, and gives up past --max-nesting. Every later pass recurses over the
/// tree, and relies on this bound.
class TreeBuilder::Level {
 public:
  Level(TreeBuilder& builder, const antlr4::Token* token) : depth_(builder.depth_) {
    if (++depth_ > builder.nesting_) refuseNesting(builder.tokens_.span(token), builder.reporter_, builder.nesting_);
  }
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level() { --depth_; }

 private:
  std::size_t& depth_;
};

syntax::Name TreeBuilder::name(const antlr4::Token* token) {
  const Span place = tokens_.span(token);
  if (token->getType() == Lexer::STRING) return {readString(place, reporter_), place};
  return {std::string(reporter_.text(place).substr(token->getType() == Lexer::VARIABLE ? 1 : 0)), place};
}

template <typename Context>
std::vector<syntax::Name> TreeBuilder::names(const std::vector<Context*>& contexts) {
  std::vector<syntax::Name> result;
  result.reserve(contexts.size());
  for (Context* context : contexts) result.push_back(name(context->start));
  return result;
}

void TreeBuilder::addDeclaration(Parser::DeclarationContext* context, syntax::File& file) {
  if (context->expression() != nullptr) {
    (context->PARAM() != nullptr ? file.params : file.links)
        .push_back({name(tokens_.neighbour(context->start, 1)), expression(context->expression())});
  } else if (context->USE() != nullptr) {
    file.uses.push_back(name(context->stop));
  } else if (Parser::FunctionContext* function = context->function()) {
    file.functions.push_back(
        {name(function->name()->start), names(function->names()->name()), expression(function->expression())});
  } else if (context->zone() != nullptr) {
    file.zones.push_back(zone(context->zone()));
  } else if (context->stateRule() != nullptr) {
    file.rules.push_back(stateRule(context->stateRule()));
  } else if (context->waiver() != nullptr) {
    file.waivers.push_back(waiver(context->waiver()));
  } else {
    file.scenarios.push_back(scenario(context->scenario()));
  }
}

syntax::Zone TreeBuilder::zone(Parser::ZoneContext* context) {
  syntax::Zone result{.name = name(context->name()->start)};
  for (Parser::CornerContext* corner : context->corner()) {
    result.corners.push_back({expression(corner->expression(0)), expression(corner->expression(1))});
  }
  return result;
}

syntax::StateRule TreeBuilder::stateRule(Parser::StateRuleContext* context) {
  using Write = syntax::StateRule::Write;
  const std::size_t verb = context->verb->getType();
  syntax::StateRule result{
      .event = event(context->form()), .role = name(tokens_.neighbour(context->verb, 1)), .span = span(context)};
  if (verb != Lexer::PUT) result.write = verb == Lexer::ADD ? Write::Add : Write::Erase;
  if (context->row() != nullptr) result.key = key(context->row());
  if (context->patterns() != nullptr) result.values = patterns(context->patterns());
  if (context->expression() != nullptr) result.lifetime = expression(context->expression());
  return result;
}

syntax::Waiver TreeBuilder::waiver(Parser::WaiverContext* context) {
  syntax::Waiver result{
      .scenario = name(context->name()->start), .reason = name(context->stop).text, .span = span(context)};
  if (context->expression() != nullptr) result.condition = expression(context->expression());
  return result;
}

syntax::Pattern TreeBuilder::key(Parser::RowContext* context) {
  return {name(context->word()->start), expression(context->expression())};
}

syntax::Scenario TreeBuilder::scenario(Parser::ScenarioContext* context) {
  syntax::Scenario result{.name = name(context->name()->start), .span = span(context)};
  if (context->STRING() != nullptr) result.description = name(context->STRING()->getSymbol()).text;
  result.roles = names(context->names()->name());
  for (Parser::ConfigurationContext* written : context->configuration()) {
    syntax::Configuration configuration{.name = name(written->name()->start), .span = span(written)};
    for (Parser::ConstraintContext* each : written->constraint()) configuration.constraints.push_back(constraint(each));
    result.configurations.push_back(std::move(configuration));
  }
  if (context->oncePer() != nullptr) result.oncePer = oncePer(context->oncePer());
  if (context->tolerance() != nullptr) result.tolerance = tolerance(context->tolerance());
  result.body = block(context->statement());
  return result;
}

syntax::Constraint TreeBuilder::constraint(Parser::ConstraintContext* context) {
  using Kind = syntax::Constraint::Kind;
  syntax::Constraint result{.span = span(context)};
  if (context->WHERE() != nullptr) {
    result.kind = Kind::Where;
    result.condition = expression(context->expression());
    return result;
  }
  if (context->patterns() != nullptr) result.patterns = patterns(context->patterns());
  result.role = name(context->ABSENT() != nullptr ? context->stop : context->start);
  if (context->row() != nullptr) {
    result.kind = Kind::Row;
    result.key = key(context->row());
  } else if (context->ABSENT() != nullptr) {
    result.kind = Kind::Absent;
  } else if (context->patterns() != nullptr) {
    result.kind = Kind::Attributes;
  } else {
    result.kind = context->NO_LINK() != nullptr ? Kind::NoLink : Kind::Link;
    result.other = name(context->name(1)->start);
    result.labels = names(context->word());
    if (context->VARIABLE() != nullptr) result.labelVariable = name(context->VARIABLE()->getSymbol());
  }
  return result;
}

syntax::OncePer TreeBuilder::oncePer(Parser::OncePerContext* context) {
  syntax::OncePer result{.span = span(context)};
  for (antlr4::tree::TerminalNode* variable : context->VARIABLE())
    result.variables.push_back(name(variable->getSymbol()));
  if (context->expression() != nullptr) result.period = expression(context->expression());
  return result;
}

syntax::Tolerance TreeBuilder::tolerance(Parser::ToleranceContext* context) {
  syntax::Tolerance result{.share = expression(context->expression()), .span = span(context)};
  for (Parser::GroupContext* group : context->group()) {
    result.per.push_back({.kind = group->VARIABLE() != nullptr ? WrittenExpression::Variable : WrittenExpression::Name,
                          .name = name(group->start),
                          .span = span(group)});
  }
  return result;
}

std::vector<syntax::Pattern> TreeBuilder::patterns(Parser::PatternsContext* context) {
  const std::vector<Parser::ExpressionContext*> values = context->expression();
  std::vector<syntax::Pattern> result;
  for (syntax::Name& field : names(context->word())) {
    result.push_back({std::move(field), expression(values[result.size()])});
  }
  return result;
}

template <typename Context>
syntax::Event TreeBuilder::filteredEvent(Context* context) {
  syntax::Event result{.role = name(context->role->start), .name = name(context->word()->start), .span = span(context)};
  if (context->label != nullptr) result.label = name(context->label->start);
  if (context->patterns() != nullptr) result.patterns = patterns(context->patterns());
  if (context->where != nullptr) result.where = expression(context->where);
  return result;
}

syntax::Event TreeBuilder::event(Parser::EventContext* context) {
  syntax::Event result = filteredEvent(context);
  if (context->names() != nullptr) readPeers(result, names(context->names()->name()));
  return result;
}

syntax::Event TreeBuilder::event(Parser::UpdateContext* context) {
  syntax::Event result = filteredEvent(context);
  result.kind = syntax::Event::Kind::Update;
  if (context->key != nullptr) result.key = expression(context->key);
  return result;
}

syntax::Event TreeBuilder::event(Parser::FormContext* context) {
  return context->event() != nullptr ? event(context->event()) : event(context->update());
}

/// An `any` that stays among the roles is refused when they are resolved.
void TreeBuilder::readPeers(syntax::Event& event, std::vector<syntax::Name> receivers) {
  if (receivers.size() == 1 && receivers[0].text == "any") {
    event.kind = syntax::Event::Kind::Send;
  } else if (receivers.size() == 1 && event.role.text == "any") {
    event.kind = syntax::Event::Kind::Receive;
    event.role = std::move(receivers[0]);
  } else {
    event.kind = syntax::Event::Kind::Message;
    event.receivers = std::move(receivers);
  }
}

syntax::Block TreeBuilder::block(const std::vector<Parser::StatementContext*>& contexts) {
  syntax::Block result;
  result.reserve(contexts.size());
  for (Parser::StatementContext* context : contexts) result.push_back(statement(context));
  return result;
}

syntax::Statement TreeBuilder::statement(Parser::StatementContext* context) {
  const Level level(*this, context->start);
  const std::vector<Parser::BlockContext*> blocks = context->block();
  syntax::Statement result{.kind = statementKind(context), .unlessChange = context->UNLESS() != nullptr};
  result.span = tokens_.span(context->start, blocks.empty() ? context->stop : tokens_.neighbour(blocks[0]->start, -1));
  if (context->UML_FRAGMENT() != nullptr) {
    const Advice advice = adviceOnUml(tokens_.text(context->start));
    reporter_.error(tokens_.span(context->start), advice.message, advice.help);
  } else {
    for (Parser::GuardContext* guard : context->guard()) result.expressions.push_back(expression(guard->expression()));
  }
  const std::vector<syntax::Name> named = names(context->name());
  if (result.kind == WrittenStatement::Receives) result.role = named.front();
  if (!named.empty()) result.name = named.back();
  if (context->VARIABLE() != nullptr) result.name = name(context->VARIABLE()->getSymbol());
  result.names = names(context->word());
  if (context->over() != nullptr) result.over = names(context->over()->names()->name());
  if (context->event() != nullptr) result.events.push_back(event(context->event()));
  if (context->update() != nullptr) result.events.push_back(event(context->update()));
  for (Parser::FormContext* each : context->form()) result.events.push_back(event(each));
  if (context->expression() != nullptr) result.expressions.push_back(expression(context->expression()));
  for (Parser::BlockContext* each : blocks) result.blocks.push_back(block(each->statement()));
  return result;
}

syntax::Expression TreeBuilder::expression(Parser::ExpressionContext* context) {
  const Level level(*this, context->op != nullptr ? context->op : context->start);
  if (context->op == nullptr) return operand(context->operand());
  const std::vector<Parser::ExpressionContext*> operands = context->expression();
  const std::size_t type = context->op->getType();
  syntax::Expression result{.span = span(context)};
  if (type == Lexer::MINUS && operands.size() == 1 && numberIn(operands[0]) != nullptr) {
    result.literal = literal(numberIn(operands[0]), true);
    return result;
  }
  for (Parser::ExpressionContext* each : operands) result.operands.push_back(expression(each));
  if (isComparison(context) && isComparison(operands[0])) {
    reporter_.error(tokens_.span(context->op), "comparisons do not chain",
                    "write 'a < b and b < c', or add parentheses");
    return {.span = result.span};
  }
  if (context->name() != nullptr) {
    result.kind = binderKind(type);
    result.name = name(context->name()->start);
  } else if (type == Lexer::IF) {
    result.kind = WrittenExpression::If;
    result.name = name(context->op);
  } else {
    result.kind = operands.size() == 1 ? WrittenExpression::Unary : WrittenExpression::Binary;
    result.name = name(context->op);
  }
  return result;
}

syntax::Expression TreeBuilder::operand(Parser::OperandContext* context) {
  syntax::Expression result;
  if (context->literal != nullptr) {
    result.literal = literal(context->literal, false);
  } else if (context->start->getType() == Lexer::LPAREN) {
    result = expression(context->expression(0));
  } else {
    result.kind = operandKind(context);
    if (result.kind != WrittenExpression::List) result.name = name(context->start);
    if (context->name() != nullptr) result.member = name(context->word(0)->start);
    if (result.kind == WrittenExpression::RowField) result.field = name(context->stop);
    for (Parser::ExpressionContext* each : context->expression()) result.operands.push_back(expression(each));
  }
  result.span = span(context);
  return result;
}

OwnedValue TreeBuilder::literal(const antlr4::Token* token, bool negative) {
  const Span place = tokens_.span(token);
  switch (token->getType()) {
    case Lexer::INTEGER:
      return OwnedValue(readInteger(place, negative, reporter_));
    case Lexer::REAL:
      return OwnedValue(readReal(place, negative, reporter_));
    case Lexer::DURATION:
      return OwnedValue(readDuration(place, negative, reporter_));
    case Lexer::BOOLEAN:
      return OwnedValue(Value::boolean(reporter_.text(place) == "true"));
    default:
      return OwnedValue(Value::text(readString(place, reporter_)));
  }
}

}  // namespace termos
