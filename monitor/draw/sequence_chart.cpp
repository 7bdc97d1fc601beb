#include "draw/sequence_chart.h"

#include <fmt/format.h>

#include <array>
#include <map>

#include "core/ids.h"
#include "language/walk.h"
#include "language/wording.h"

namespace termos {
namespace {

using Row = SequenceChart::Row;
using Is = Statement::Kind;

std::string headingOf(const Scenario& scenario, const Statement& statement, std::size_t operand) {
  if (operand < statement.expressions.size()) return quote(scenario, writtenAt(statement.expressions[operand]));
  if (statement.kind == Is::Alt) return "else";
  if (statement.kind == Is::Repeat) return std::to_string(statement.count);
  if (statement.unlessChange) return "unless change";
  std::vector<std::string> parts = statement.names;
  for (const EventForm& form : statement.events) parts.push_back(quote(scenario, form.span));
  return fmt::to_string(fmt::join(parts, ", "));
}

class ChartBuilder {
 public:
  explicit ChartBuilder(const Scenario& scenario) : scenario_(scenario) {}

  SequenceChart build() && {
    if (!configurationAt(0).empty()) add({Row::Kind::Change, "initially " + configurationAt(0)});
    addBlock(scenario_.body);
    return std::move(chart_);
  }

 private:
  const std::string& configurationAt(std::size_t stage) const {
    return scenario_.configurations[scenario_.sequence[stage].configuration].name;
  }

  void add(Row row) { chart_.rows.push_back(std::move(row)); }

  void addBlock(const Block& block) {
    for (const Statement& statement : block) {
      if (statement.kind == Is::Change) {
        add({Row::Kind::Change, quote(scenario_, statement.span)});
        continue;
      }
      if (&block == &scenario_.body && &statement == &block[scenario_.leadingChanges]) addOncePer();
      if (statement.kind == Is::Assert) addTolerance(statement.roles);
      addStep(statement);
    }
  }

  void addOncePer() {
    if (!scenario_.oncePer) return;
    std::vector<std::string> names;
    for (const Variable variable : scenario_.oncePer->variables) names.push_back('$' + scenario_.variables[variable]);
    const std::optional<Duration> period = scenario_.oncePer->period;
    add({.text = fmt::format("once per {}{}", fmt::join(names, ", "), period ? " for " + formatDuration(*period) : ""),
         .roles = scenario_.body.back().roles});
  }

  void addTolerance(RoleSet roles) {
    if (!scenario_.tolerance) return;
    std::vector<std::string> groups;
    for (const Expression& group : scenario_.tolerance->per) groups.push_back(quote(scenario_, group.span));
    add({.text = fmt::format("tolerate {}{}{}", scenario_.tolerance->share, groups.empty() ? "" : " per ",
                             fmt::join(groups, ", ")),
         .roles = roles});
  }

  void addStep(const Statement& statement) {
    if (statement.kind == Is::Event) {
      const EventForm& form = statement.events.front();
      if (form.label) sends_[*form.label] = chart_.rows.size();
      add(rowOf(scenario_, form));
    } else if (statement.kind == Is::Receives) {
      add({Row::Kind::Receive, "receives " + scenario_.labels[statement.index], statement.role});
      chart_.rows.back().sentIn = sends_.at(statement.index);
    } else if (statement.blocks.empty()) {
      const std::string value = quote(scenario_, writtenAt(statement.expressions.front()));
      add({.text = statement.kind == Is::Let ? fmt::format("let ${} = {}", scenario_.variables[statement.index], value)
                   : statement.kind == Is::Check ? value
                                                 : fmt::format("{} {}", keywordOf(statement.kind), value),
           .roles = statement.roles});
    } else {
      addFragment(statement);
    }
  }

  void addFragment(const Statement& statement) {
    for (std::size_t operand = 0; operand < statement.blocks.size(); ++operand) {
      add(rowOf(scenario_, statement, operand));
      addBlock(statement.blocks[operand]);
    }
    add({.kind = Row::Kind::Close, .roles = statement.roles});
  }

  const Scenario& scenario_;
  SequenceChart chart_{.title = scenario_.name, .lifelines = scenario_.roles};
  std::map<Label, std::size_t> sends_;  ///< By label: the row of its send.
};

}  // namespace

std::string patternsText(const Scenario& scenario, const Pattern* key, const std::vector<Pattern>& patterns) {
  std::string text = key != nullptr ? "[" + quote(scenario, writtenAt(key->value)) + "]" : "";
  std::map<std::uint32_t, std::string> written;  // In the order of the text.
  for (const Pattern& pattern : patterns) {
    written[writtenAt(pattern.value).begin] = pattern.name + " = " + quote(scenario, writtenAt(pattern.value));
  }
  for (const auto& [place, pattern] : written) text += (place == written.begin()->first ? "(" : ", ") + pattern;
  return written.empty() ? text : text + ')';
}

Row rowOf(const Scenario& scenario, const EventForm& form) {
  constexpr std::array kKinds = {Row::Kind::Message, Row::Kind::Send, Row::Kind::Receive, Row::Kind::Action,
                                 Row::Kind::Action};
  std::string text = form.receivers.size() > 1 ? "«broadcast» " : "";
  if (form.label) text += scenario.labels[*form.label] + " = ";
  if (form.kind == EventForm::Kind::Update) text += "updates ";
  text += form.name + patternsText(scenario, form.key ? &*form.key : nullptr, form.patterns);
  if (form.where) text += " where " + quote(scenario, writtenAt(*form.where));
  return {.kind = kKinds[indexOf(form.kind)], .text = std::move(text), .role = form.role, .receivers = form.receivers};
}

Row rowOf(const Scenario& scenario, const Statement& fragment, std::size_t operand) {
  const bool optional = fragment.kind == Is::Alt && fragment.blocks.size() == 1;
  return {.kind = operand == 0 ? Row::Kind::Open : Row::Kind::Divide,
          .text = headingOf(scenario, fragment, operand),
          .roles = fragment.roles,
          .tag = std::string(optional ? "opt" : keywordOf(fragment.kind))};
}

SequenceChart chartOf(const Scenario& scenario) { return ChartBuilder(scenario).build(); }

}  // namespace termos
