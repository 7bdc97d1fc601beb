// A call of a define becomes its body, resolved afresh with what is known of the arguments.

#include <fmt/format.h>

#include "language/expression_resolver.h"
#include "language/walk.h"

namespace termos {
namespace {

using ExpressionKind = Expression::Kind;

/// Of one file. Defines that each call the next twice grow far faster than their text.
constexpr std::size_t kMaxExpandedParts = 200'000;

std::string formOfCall(const syntax::Function& define) {
  std::vector<std::string_view> parameters;
  for (const syntax::Name& parameter : define.parameters) parameters.push_back(parameter.text);
  return fmt::format("{}({})", define.name.text, fmt::join(parameters, ", "));
}

/// One that the body never reads is bound all the same, so that the checks still see a role or a variable.
bool mayStandIn(const Expression& argument, bool isRead) {
  if (argument.kind == ExpressionKind::RoleId || argument.kind == ExpressionKind::Variable) return isRead;
  return argument.kind == ExpressionKind::Constant || argument.kind == ExpressionKind::Member;
}

Expression bindAround(Expression body, const Expression& member, Expression value, Span call) {
  Expression bind{.kind = ExpressionKind::Bind, .index = member.index, .name = member.name, .span = call};
  bind.operands.push_back(std::move(value));
  bind.operands.push_back(std::move(body));
  return bind;
}

}  // namespace

bool ExpressionResolver::checkDefine(const syntax::Function& define) {
  const std::size_t errorsBefore = reporter_.errorCount();
  inDefine_ = true;
  for (const syntax::Name& parameter : define.parameters) {
    checkDeclaredName(parameter, "parameter", reporter_);
    if (findLocal(parameter.text) != nullptr) {
      reportDefinedTwice(parameter, "parameter",
                         std::ranges::find(define.parameters, parameter.text, &syntax::Name::text)->span, reporter_);
    }
    locals_.push_back({parameter.text, newMember(parameter.text, kAllKinds)});
  }
  return !isRefused(resolve(define.body).expression) && reporter_.errorCount() == errorsBefore;
}

KindedExpression ExpressionResolver::expand(const syntax::Expression& call, const syntax::Function& define) {
  if (!checkArgumentCount(call, define.parameters.size(), formOfCall(define))) return {};
  NameScope fileScope(scope_.file(), reporter_);
  ExpressionResolver inner(fileScope, folder_, reporter_);
  const std::set<std::string> read = freeNames(define.body);
  const std::uint32_t depth = depth_;
  const std::size_t level = level_;
  std::vector<std::pair<Expression, Expression>> bound;  // Each member, and its value.
  for (const syntax::Name& parameter : define.parameters) {
    // A later argument lies inside the Binds of the earlier ones, so it is resolved at their depth.
    KindedExpression argument = resolve(call.operands[inner.locals_.size()]);
    if (!mayStandIn(argument.expression, read.contains(parameter.text))) {
      KindedExpression member = newMember(parameter.text, argument.kinds);
      bound.emplace_back(member.expression, std::exchange(argument, member).expression);
      ++level_;
      checkExpansionDepth(call_ != nullptr ? *call_->written : call);
    }
    inner.locals_.push_back({parameter.text, std::move(argument)});
  }

  Call outermost{&call};
  inner.call_ = call_ != nullptr ? call_ : &outermost;
  inner.inDefine_ = true;
  inner.depth_ = depth_;
  inner.level_ = level_;
  KindedExpression result = inner.resolve(define.body);
  Expression& body = result.expression;
  // A pattern whose value is just a variable would bind it, and a call only reads.
  if (bound.empty() && body.kind == ExpressionKind::Variable) {
    const Expression member = newMember(define.name.text, result.kinds).expression;
    bound.emplace_back(member, std::exchange(body, member));
    body.span = call.span;
  }
  for (; !bound.empty(); bound.pop_back()) {
    body = bindAround(std::move(body), bound.back().first, std::move(bound.back().second), call.span);
  }
  depth_ = depth;
  level_ = level;
  if (outermost.refused) return {};
  body.call = call.span;
  return result;
}

void ExpressionResolver::checkExpansionDepth(const syntax::Expression& call) {
  const std::size_t limit = scope_.file().nesting;
  if (level_ <= limit) return;
  reporter_.giveUp(
      call.span,
      fmt::format("with the defines that it calls, this is nested more than {} levels deep (--max-nesting)", limit),
      "use fewer defines inside each other");
}

void ExpressionResolver::countExpansion(const Expression& part) {
  std::size_t& parts = scope_.file().expandedParts;
  parts += 1 + (part.corners.size() * sizeof(Corner) + part.constant->borrowedSize()) / sizeof(Expression);
  if (parts <= kMaxExpandedParts) return;
  reporter_.giveUp(
      call_->written->span,
      fmt::format("the file's calls of defines come to more than {} operators and operands", kMaxExpandedParts),
      "each call is replaced by its define's body: make fewer calls inside defines, or split the file");
}

void ExpressionResolver::refuse(Span span, std::string message, std::string help) {
  if (call_ == nullptr) {
    reporter_.error(span, std::move(message), std::move(help));
  } else if (!std::exchange(call_->refused, true)) {
    const syntax::Expression& call = *call_->written;
    reporter_.error(call.span,
                    fmt::format("these arguments do not fit '{}': on {}, {}", call.name.text,
                                reporter_.describeLine(span, call.span), message),
                    std::move(help));
  }
}

}  // namespace termos
