#include "language/resolver.h"

#include <fmt/format.h>

#include <cmath>

#include "language/expression_resolver.h"
#include "language/lexemes.h"
#include "language/walk.h"
#include "language/wording.h"

namespace termos {
namespace {

using StatementKind = Statement::Kind;
using WrittenStatement = syntax::Statement::Kind;

bool leadsWithEvents(const Statement& statement) {
  switch (statement.kind) {
    case StatementKind::Event:
      return true;
    case StatementKind::Par:
    case StatementKind::Either:
    case StatementKind::Within:
    case StatementKind::Consider:
    case StatementKind::Without:
    case StatementKind::Repeat:
      return std::ranges::all_of(statement.blocks,
                                 [](const Block& block) { return !block.empty() && leadsWithEvents(block.front()); });
    default:
      return false;
  }
}

ScenarioKind kindOfAssert(const syntax::Statement& statement) {
  const syntax::Statement* check = &statement;
  if (!statement.blocks.empty()) {
    if (!statement.expressions.empty() || statement.blocks[0].size() != 1) return ScenarioKind::Positive;
    check = statement.blocks[0].data();
    if (check->kind != WrittenStatement::Check) return ScenarioKind::Positive;
  }
  const Value literal = *check->expressions[0].literal;
  if (literal.kind() != Value::Kind::Boolean) return ScenarioKind::Positive;
  return literal.asBoolean() ? ScenarioKind::Purpose : ScenarioKind::Negative;
}

StatementKind kindOf(WrittenStatement kind) {
  constexpr std::array kKinds = {
      StatementKind::Event,   StatementKind::Receives, StatementKind::Change, StatementKind::Check,
      StatementKind::Await,   StatementKind::Wait,     StatementKind::Let,    StatementKind::Par,
      StatementKind::Alt,     StatementKind::Alt,      StatementKind::Either, StatementKind::Consider,
      StatementKind::Without, StatementKind::Within,   StatementKind::Repeat, StatementKind::Assert};
  static_assert(kKinds.size() == static_cast<std::size_t>(WrittenStatement::Assert) + 1);
  return kKinds[static_cast<std::size_t>(kind)];
}

class Resolver {
 public:
  Resolver(const syntax::Scenario& written, const FileContext& context)
      : written_(written),
        reporter_(context.reporter),
        declaresRanges_(!context.file.links.empty()),
        scope_(context.names, reporter_),
        expressions_(scope_, context.folder, reporter_),
        scenario_{.name = written.name.text,
                  .description = written.description,
                  .file = context.file.source,
                  .span = written.span,
                  .ranges = context.ranges,
                  .rules = context.rules,
                  .usedFiles = context.file.usedFiles} {}

  Scenario resolve() && {
    scope_.enter(written_);
    scenario_.roles = scope_.roles();
    resolveSequence();
    resolveConfigurations();
    scenario_.body = block(written_.body, (RoleSet{1} << scenario_.roles.size()) - 1);
    if (written_.oncePer) scenario_.oncePer = oncePer(*written_.oncePer);
    if (written_.tolerance) scenario_.tolerance = tolerance(*written_.tolerance);
    scenario_.variables = scope_.variables();
    scenario_.labels = scope_.labels();
    const Block& body = scenario_.body;
    const auto first =
        std::ranges::find_if(body, [](const Statement& each) { return each.kind != StatementKind::Change; });
    scenario_.leadingChanges = static_cast<std::size_t>(first - body.begin());
    scenario_.startedByEvents = first != body.end() && leadsWithEvents(*first);
    return std::move(scenario_);
  }

 private:
  void resolveSequence() {
    std::map<std::string, std::size_t> numbers;
    std::vector<std::string> names;
    for (const syntax::Configuration& configuration : written_.configurations) {
      const auto [first, isNew] = numbers.emplace(configuration.name.text, names.size());
      if (!isNew) {
        reportDefinedTwice(configuration.name, "configuration", written_.configurations[first->second].span, reporter_);
        sequenceInDoubt_ = true;
      }
      names.push_back(configuration.name.text);
    }
    scenario_.configurations.resize(std::max<std::size_t>(names.size(), 1));
    scenario_.sequence.emplace_back();
    forEachStatement(written_.body, [&](const syntax::Statement& statement) {
      if (statement.kind != WrittenStatement::Change) return;
      const syntax::Name& name = statement.name;
      const auto known = numbers.find(name.text);
      scenario_.sequence.push_back({known != numbers.end() ? known->second : scenario_.configurations.size()});
      if (known != numbers.end()) return;
      reporter_.error(
          name.span, fmt::format("unknown configuration '{}'", name.text),
          didYouMean(name.text, names, fmt::format("define it after 'roles': config {} {{ ... }}", name.text)));
      scenario_.configurations.push_back({.name = name.text});
      sequenceInDoubt_ = true;
    });
  }

  /// In the order of the sequence, which numbers their variables.
  void resolveConfigurations() {
    std::vector<bool> done(written_.configurations.size());
    for (const Stage& stage : scenario_.sequence) {
      if (stage.configuration >= done.size() || done[stage.configuration]) continue;
      done[stage.configuration] = true;
      scenario_.configurations[stage.configuration] = configuration(written_.configurations[stage.configuration]);
    }
    for (std::size_t i = 0; i < done.size(); ++i) {
      if (done[i]) continue;
      const syntax::Name& name = written_.configurations[i].name;
      scenario_.configurations[i] = configuration(written_.configurations[i]);
      if (sequenceInDoubt_) continue;
      reporter_.error(name.span, fmt::format("configuration '{}' is never used", name.text),
                      fmt::format("only the first holds at the start: add 'change {}', or remove it", name.text));
    }
  }

  Configuration configuration(const syntax::Configuration& written) {
    Configuration result{.name = written.name.text, .span = written.span};
    for (const syntax::Constraint& each : written.constraints) addConstraints(each, result.constraints);
    return result;
  }

  void addConstraints(const syntax::Constraint& written, std::vector<Constraint>& constraints) {
    // The two trees list the kinds in the same order.
    Constraint constraint{.kind = static_cast<Constraint::Kind>(written.kind), .span = written.span};
    if (written.condition) {
      constraint.condition = expressions_.resolveAs(kBooleanKind, *written.condition, "'where'");
    } else {
      constraint.role = scope_.role(written.role);
    }
    if (constraint.kind == Constraint::Kind::Link || constraint.kind == Constraint::Kind::NoLink) {
      constraint.other = scope_.role(written.other);
    }
    for (const syntax::Name& label : written.labels) constraint.labels.push_back(linkLabel(label));
    if (written.labelVariable) {
      constraint.labelVariable = scope_.variable(*written.labelVariable);
      expressions_.bind(*constraint.labelVariable, kDataKinds, written.labelVariable->span);
    }
    if (written.key) {
      constraint.key = expressions_.resolveKeyPattern(written.key->name.text, written.key->value);
      constraint.fields = expressions_.resolvePatterns(written.patterns);
      constraints.push_back(std::move(constraint));
      return;
    }
    if (written.patterns.empty()) constraints.push_back(constraint);
    for (Pattern& pattern : expressions_.resolvePatterns(written.patterns)) {
      constraints.push_back(constraint);
      constraints.back().pattern = std::move(pattern);
    }
  }

  std::string linkLabel(const syntax::Name& label) {
    const std::vector<LinkRange>& ranges = scenario_.ranges;
    if (ranges.empty() || std::ranges::find(ranges, label.text, &LinkRange::label) != ranges.end()) return label.text;
    if (!declaresRanges_) {
      reporter_.error(
          label.span, fmt::format("--range makes no link with the label '{}'", label.text),
          fmt::format("declare this file's own ranges, as in 'link {} <= metres', or leave out --range", label.text));
      return label.text;
    }
    std::vector<std::string> declared;
    for (const LinkRange& range : ranges) declared.push_back(range.label);
    Help help =
        didYouMean(label.text, declared,
                   fmt::format("declare it with 'link {} <= metres', or use {}", label.text, listOf(declared, "or")));
    if (help.replacement) help.replacement = writtenWord(*help.replacement);
    reporter_.error(label.span, fmt::format("unknown link label '{}'", label.text), std::move(help));
    return label.text;
  }

  OncePer oncePer(const syntax::OncePer& written) {
    OncePer result;
    for (const syntax::Name& name : written.variables) result.variables.push_back(scope_.variable(name));
    if (written.period) result.period = expressions_.resolveConstantDuration(*written.period, "'for'");
    return result;
  }

  Tolerance tolerance(const syntax::Tolerance& written) {
    constexpr std::string_view kUser = "the share of 'tolerate'";
    const Expression expression = expressions_.resolveAs(kNumberKind, written.share, "'tolerate'");
    const Value share = expressions_.constantOf(expression, kUser);
    Tolerance result{share.asReal()};
    if (!share.isMissing() && (result.share < 0 || result.share >= 1)) {
      reporter_.error(written.share.span, fmt::format("{} is {}", kUser, formatValue(share)),
                      "write the share of runs that may fail, from 0 up to but not including 1: 0.1 is one in ten");
    }
    if (scenario_.kind != ScenarioKind::Positive) {
      reporter_.error(
          written.span,
          fmt::format("'tolerate' needs runs that can both pass and fail, and this scenario asserts just '{}'",
                      scenario_.kind == ScenarioKind::Purpose),
          "assert what must hold in most runs, or remove the 'tolerate'");
    }
    for (const syntax::Expression& group : written.per) {
      if (group.kind == syntax::Expression::Kind::Variable || scope_.role(group.name) != kUnresolved) {
        result.per.push_back(expressions_.resolve(group).expression);
      }
    }
    return result;
  }

  /// It binds nothing, so it leaves behind neither its label nor a kind for its variables.
  EventForm forbiddenEvent(const syntax::Event& written) {
    std::map<Variable, Kinds> kindsBefore;
    const auto remember = [&](const syntax::Expression& value) {
      if (value.kind != syntax::Expression::Kind::Variable) return;
      const Variable variable = scope_.variable(value.name);
      kindsBefore.emplace(variable, scope_.kindsOf(variable));
    };
    if (written.key) remember(*written.key);
    for (const syntax::Pattern& pattern : written.patterns) remember(pattern.value);
    const std::size_t firstLabel = scope_.labels().size();
    EventForm form = expressions_.resolveEvent(written);
    scope_.closeLabels(firstLabel, "its event of a 'without'");
    for (const auto& [variable, kinds] : kindsBefore) scope_.kindsOf(variable) = kinds;
    return form;
  }

  Block block(const syntax::Block& written, RoleSet roles) {
    Block result;
    result.reserve(written.size());
    for (const syntax::Statement& each : written) result.push_back(statement(each, roles));
    return result;
  }

  Statement statement(const syntax::Statement& written, RoleSet enclosing) {
    Statement result{.kind = kindOf(written.kind), .unlessChange = written.unlessChange, .span = written.span};
    for (const syntax::Name& name : written.over) {
      const Role role = scope_.role(name);
      result.roles |= role != kUnresolved ? only(role) : enclosing;
    }
    if (written.over.empty()) result.roles = enclosing;
    resolveHead(written, result);
    for (const syntax::Block& operand : written.blocks) {
      const std::size_t firstLabel = scope_.labels().size();
      result.blocks.push_back(block(operand, result.roles));
      if (result.kind == StatementKind::Alt) scope_.closeLabels(firstLabel, "an operand of 'alt' or 'opt'");
      if (result.kind == StatementKind::Either) scope_.closeLabels(firstLabel, "an operand of 'either'");
      if (result.kind == StatementKind::Repeat) scope_.closeLabels(firstLabel, "each copy of a 'repeat'");
    }
    if (result.kind == StatementKind::Assert) expandAssert(written, result);
    return result;
  }

  /// All of a statement but its blocks.
  void resolveHead(const syntax::Statement& written, Statement& result) {
    const std::string keyword = fmt::format("'{}'", keywordOf(result.kind));
    for (const syntax::Name& name : written.names) result.names.push_back(name.text);
    for (const syntax::Event& each : written.events) {
      result.events.push_back(result.kind == StatementKind::Without ? forbiddenEvent(each)
                                                                    : expressions_.resolveEvent(each));
    }
    if (result.kind == StatementKind::Receives) {
      result.role = scope_.role(written.role);
      result.index = scope_.label(written.name);
    }
    if (result.kind == StatementKind::Change) result.index = ++changes_;
    for (const syntax::Expression& expression : written.expressions) {
      if (result.kind == StatementKind::Change) {
        scenario_.sequence[result.index].gap = expressions_.resolveConstantDuration(expression, "'gap'").value_or(0);
      } else if (result.kind == StatementKind::Repeat) {
        result.count = count(expression);
      } else if (result.kind == StatementKind::Let) {
        KindedExpression value = expressions_.resolve(expression);
        result.index = scope_.variable(written.name);
        expressions_.bind(result.index, value.kinds, expression.span);
        result.expressions.push_back(std::move(value.expression));
      } else if (result.kind == StatementKind::Wait || result.kind == StatementKind::Within) {
        result.expressions.push_back(expressions_.resolveTimer(expression, keyword));
      } else if (result.kind == StatementKind::Assert && !written.blocks.empty()) {
        result.expressions.push_back(expressions_.resolveTimer(expression, "'within'"));
      } else {
        result.expressions.push_back(
            expressions_.resolveAs(kBooleanKind, expression, result.kind == StatementKind::Alt ? "a guard" : keyword));
      }
    }
  }

  std::int64_t count(const syntax::Expression& written) {
    constexpr std::string_view kUser = "the count of 'repeat'";
    const Value count = expressions_.constantOf(expressions_.resolveAs(kNumberKind, written, "'repeat'"), kUser);
    const double real = count.asReal();
    if (count.kind() == Value::Kind::Integer && real >= 1) return count.asInteger();
    if (real >= 1 && real < 0x1p63 && real == std::trunc(real)) return static_cast<std::int64_t>(real);
    if (!count.isMissing()) {
      reporter_.error(written.span, fmt::format("{} is {}", kUser, formatValue(count)), "use a whole number from 1 up");
    }
    return 1;
  }

  /// `assert e` is `assert { check e }`, and `assert within d {…}` is `assert { within d {…} }`.
  void expandAssert(const syntax::Statement& written, Statement& result) {
    scenario_.kind = kindOfAssert(written);
    if (result.expressions.empty()) return;
    Statement inner{.kind = written.blocks.empty() ? StatementKind::Check : StatementKind::Within,
                    .roles = result.roles,
                    .expressions = std::exchange(result.expressions, {}),
                    .blocks = std::exchange(result.blocks, {}),
                    .span = {written.span.begin, written.expressions[0].span.end, written.span.line}};
    result.blocks.emplace_back().push_back(std::move(inner));
  }

  const syntax::Scenario& written_;
  Reporter& reporter_;
  bool declaresRanges_;
  NameScope scope_;
  ExpressionResolver expressions_;
  Scenario scenario_;
  std::uint32_t changes_ = 0;
  bool sequenceInDoubt_ = false;
};

}  // namespace

Scenario resolveScenario(const syntax::Scenario& written, const FileContext& context) {
  return Resolver(written, context).resolve();
}

}  // namespace termos
