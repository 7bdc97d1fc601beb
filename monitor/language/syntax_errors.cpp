#include "language/syntax_errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "language/suggest.h"
#include "language/wording.h"

namespace termos {
namespace {

using antlr4::Token;
using Types = std::set<std::size_t>;

/// The tokens that would have let the parser go on.
Types expectedTypes(const antlr4::RecognitionException& error) {
  antlr4::misc::IntervalSet expected;
  const auto* undecided = dynamic_cast<const antlr4::NoViableAltException*>(&error);
  if (undecided != nullptr && undecided->getDeadEndConfigs() != nullptr) {
    for (const auto& deadEnd : undecided->getDeadEndConfigs()->configs) {
      for (const auto& transition : deadEnd->state->transitions) expected.addAll(transition->label());
    }
  } else {
    expected = error.getExpectedTokens();
  }
  Types types;
  for (const auto type : expected.toList()) types.insert(static_cast<std::size_t>(type));
  return types;
}

class SyntaxError {
 public:
  SyntaxError(antlr4::Parser& parser, const antlr4::RecognitionException& error, const Tokens& tokens,
              Reporter& reporter)
      : vocabulary_(parser.getVocabulary()),
        tokens_(tokens),
        reporter_(reporter),
        context_(parser.getContext()),
        found_(error.getOffendingToken()),
        before_(tokens.neighbour(found_, -1)),
        expected_(expectedTypes(error)) {
    for (auto* context = context_; context != nullptr && first_ == nullptr;
         context = dynamic_cast<antlr4::ParserRuleContext*>(context->parent)) {
      rule_ = context->getRuleIndex();
      inTolerance_ = inTolerance_ || rule_ == Parser::RuleTolerance;
      if (rule_ == Parser::RuleStatement || rule_ == Parser::RuleConstraint || rule_ == Parser::RuleDeclaration) {
        first_ = context->getStart();
      }
    }
    if (first_ == nullptr) first_ = context_->getStart();
  }

  void report() {
    // A mistaken token has been reported already, and is the likely cause.
    if (reporter_.hasErrorOnLine(tokens_.span(found_).line) || reporter_.hasErrorOnLine(tokens_.span(first_).line)) {
      return;
    }
    if (reportDetachedUnit() || reportRolesWithoutComma() || reportWrongOpening() || reportKeywordReadAsName() ||
        reportUnclosedBlock())
      return;
    Span place = tokens_.span(found_);
    if (found_ != first_ && tokens_.beginsLine(found_) && !atListOfItems()) {
      place = justAfter(before_);
    }
    reporter_.error(place, fmt::format("expected {}, found {}", describeExpected(), describe(found_)), help());
  }

 private:
  Span justAfter(const Token* token) const { return reporter_.span(tokens_.span(token).end, tokens_.span(token).end); }

  std::string describe(const Token* token) const {
    if (token->getType() == Token::EOF) return "the end of the text";
    return fmt::format("'{}'", reporter_.brief(tokens_.span(token)));
  }

  std::string literal(std::size_t type) const {
    const std::string quoted(vocabulary_.getLiteralName(type));
    return quoted.empty() ? quoted : quoted.substr(1, quoted.size() - 2);
  }

  /// Where a statement, constraint or closing brace could stand.
  bool atListOfItems() const { return expected_.contains(Lexer::RBRACE) && expected_.size() == 1; }

  /// `within 2 s`.
  bool reportDetachedUnit() {
    for (const Token* unit : {found_, before_}) {
      const Token* number = unit != nullptr ? tokens_.neighbour(unit, -1) : nullptr;
      if (number == nullptr || (number->getType() != Lexer::INTEGER && number->getType() != Lexer::REAL)) continue;
      if (!isTimeUnit(tokens_.text(unit)) || tokens_.beginsLine(unit)) continue;
      const std::string joined = fmt::format("{}{}", tokens_.text(number), tokens_.text(unit));
      reporter_.error(tokens_.span(number, unit), "a duration has no space before its unit",
                      {"write " + joined, joined});
      return true;
    }
    return false;
  }

  /// `roles a b` ends the list at a, and begins a statement with b.
  bool reportRolesWithoutComma() {
    if (first_ != before_ || !isPlainName(first_->getType()) || tokens_.beginsLine(first_)) return false;
    const Token* separator = tokens_.neighbour(first_, -2);
    while (separator != nullptr && separator->getType() == Lexer::COMMA) separator = tokens_.neighbour(separator, -2);
    if (separator == nullptr || separator->getType() != Lexer::ROLES) return false;
    if (!tokens_.beginsLine(found_) && found_->getType() != Lexer::COMMA) return false;
    reporter_.error(tokens_.span(first_), fmt::format("expected ',' before {}", describe(first_)),
                    {"write it like: roles a, b", ",", justAfter(tokens_.neighbour(first_, -1))});
    return true;
  }

  /// Any word may be a role, so a misspelt or misplaced keyword shows only at the token after it.
  bool reportWrongOpening() {
    if (rule_ == Parser::RuleDeclaration || rule_ == Parser::RuleValue || first_ == found_) return false;
    const std::string_view word = tokens_.text(first_);
    std::optional<Advice> advice;
    if (rule_ == Parser::RuleStatement && first_->getType() == Lexer::UML_FRAGMENT &&
        !expected_.contains(Lexer::COLON)) {
      advice = adviceOnUml(word);
    } else if (first_ == before_ && !isRoleWithMisspeltVerb()) {
      advice = rule_ == Parser::RuleStatement ? adviceOnStatementOpening(word) : adviceOnConstraintOpening(word);
    }
    if (!advice) return false;
    reporter_.error(tokens_.span(first_), advice->message,
                    advice->meant.empty() ? Help(advice->help) : Help(advice->help, advice->meant));
    return true;
  }

  bool isRoleWithMisspeltVerb() const {
    const std::vector<std::string> verbs = {"does", "receives", "updates"};
    return likelyMeant(tokens_.text(found_), verbs).has_value();
  }

  /// `a does` at the end of a line takes the next line's `assert` for the action's name.
  bool reportKeywordReadAsName() {
    for (int back = 1; back <= 2; ++back) {
      const Token* keyword = tokens_.neighbour(found_, -back);
      const Token* last = tokens_.neighbour(found_, -back - 1);
      if (last == nullptr || !isStatementKeyword(keyword->getType()) || !tokens_.beginsLine(keyword)) continue;
      const std::size_t type = last->getType();
      const bool wantsMore = awaitsMore(type) || (isStatementKeyword(type) && tokens_.beginsLine(last));
      if (!wantsMore || keyword == first_) continue;
      reportUnfinishedLine(keyword, tokens_, reporter_);
      return true;
    }
    return false;
  }

  bool reportUnclosedBlock() {
    if (found_->getType() != Token::EOF || !atListOfItems()) return false;
    reporter_.error(tokens_.span(context_->getToken(Lexer::LBRACE, 0)->getSymbol()), "this '{' is never closed",
                    "add the missing '}'");
    return true;
  }

  std::string describeExpected() const {
    const std::size_t rule = context_->getRuleIndex();
    if (atListOfItems()) return rule == Parser::RuleConfiguration ? "a constraint or '}'" : "a statement or '}'";
    if (expected_.contains(Lexer::DURATION)) return "an expression";
    if (expected_ == Types{Token::EOF}) return "the end of the value";
    if (expected_ == Types{Lexer::STRING})
      return rule == Parser::RuleWaiver ? "a reason in quotes" : "a path in quotes";
    if (expected_ == Types{Lexer::MINUS}) return "the second '-' of '--'";
    const bool anyWord = expected_.contains(Lexer::NAME);
    // After `alt`, say what the keyword wants, not what a role of that name would.
    const bool afterKeyword = first_ == before_ && isStatementKeyword(first_->getType());
    const Types afterRole = {Lexer::ARROW, Lexer::DOES, Lexer::RECEIVES, Lexer::UPDATES, Lexer::EQUAL};
    std::vector<std::string> items;
    if (anyWord) items.emplace_back("a name");
    if (expected_.contains(Lexer::VARIABLE)) items.emplace_back("a $variable");
    if (rule == Parser::RulePatterns && expected_ == Types{Lexer::RPAREN}) items.emplace_back("','");
    for (const std::size_t type : expected_) {
      if ((anyWord && isWord(type)) || (afterKeyword && afterRole.contains(type)) || literal(type).empty()) continue;
      items.push_back(
          fmt::format("'{}'", type == Lexer::MINUS && rule == Parser::RuleConstraint ? "--" : literal(type)));
    }
    return items.empty() ? "something else" : listOf(items, "or");
  }

  Help help() const {
    if (found_->getType() == Lexer::MINUS && before_ != nullptr && isWord(before_->getType()) && atListOfItems() &&
        tokens_.span(before_).end == tokens_.span(found_).begin) {
      return "a name with a hyphen goes in quotes: \"route-request\"";
    }
    std::vector<std::string> keywords;
    for (const std::size_t type : expected_) {
      if (isWord(type) && !expected_.contains(Lexer::NAME)) keywords.push_back(literal(type));
    }
    const bool inConfiguration =
        rule_ == Parser::RuleConstraint || context_->getRuleIndex() == Parser::RuleConfiguration;
    std::string_view construct = tokens_.text(first_);
    const std::size_t opening = context_->getStart()->getType();
    if (context_->getRuleIndex() == Parser::RuleExpression && opening >= Lexer::IF && opening <= Lexer::CLOSURE &&
        opening != Lexer::THEN) {
      construct = tokens_.text(context_->getStart());
    } else if (inTolerance_) {
      construct = "tolerate";
    } else if (rule_ == Parser::RuleValue) {
      construct = "value";
    } else if (inConfiguration) {
      construct = "config";
    } else if (context_->getRuleIndex() == Parser::RuleOncePer) {
      construct = "once";
    } else if (atListOfItems() || (rule_ == Parser::RuleStatement && !isStatementKeyword(first_->getType()))) {
      construct = "event";
    }
    Help advice = didYouMean(tokens_.text(found_), keywords, std::string(formOf(construct)));
    advice.replaced = tokens_.span(found_);
    return advice;
  }

  const antlr4::dfa::Vocabulary& vocabulary_;
  const Tokens& tokens_;
  Reporter& reporter_;
  antlr4::ParserRuleContext* context_;
  const Token* found_;
  const Token* before_;
  Types expected_;
  bool inTolerance_ = false;
  std::size_t rule_ = 0;          ///< The innermost statement, constraint or declaration,
  const Token* first_ = nullptr;  ///< and its first token.
};

}  // namespace

void reportUnfinishedLine(const Token* keyword, const Tokens& tokens, Reporter& reporter) {
  const Token* last = tokens.neighbour(keyword, -1);
  reporter.error(tokens.span(last), fmt::format("something is missing after '{}'", tokens.text(last)),
                 fmt::format("finish this line: the '{}' that follows was read as a name", tokens.text(keyword)));
}

void reportSyntaxError(antlr4::Parser& parser, const antlr4::RecognitionException& error, const Tokens& tokens,
                       Reporter& reporter) {
  SyntaxError(parser, error, tokens, reporter).report();
}

}  // namespace termos
