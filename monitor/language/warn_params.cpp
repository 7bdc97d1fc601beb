#include <fmt/format.h>

#include <set>

#include "language/checks.h"
#include "language/walk.h"

namespace termos {
namespace {

/// Finds the params that a file never reads, and the names that look like params but are taken letter for letter.
class ParamWarnings {
 public:
  ParamWarnings(const syntax::File& file, Reporter& reporter) : reporter_(reporter) {
    for (const syntax::Definition& param : file.params) params_.insert(param.name.text);
    for (const syntax::Definition& param : file.params) visit(param.value);
    for (const syntax::Definition& link : file.links) visit(link.value);
    for (const syntax::Function& define : file.functions) visit(define.body);
    for (const syntax::Zone& zone : file.zones) visit(zone);
    for (const syntax::StateRule& rule : file.rules) visit(rule);
    for (const syntax::Scenario& scenario : file.scenarios) visit(scenario);
    for (const syntax::Waiver& waiver : file.waivers) {
      if (waiver.condition) visit(*waiver.condition);
    }
    // A used file's params are there for all its users.
    for (const syntax::Definition& param : file.params) {
      if (param.name.span.file != nullptr) read_.insert(param.name.text);
    }
    for (const syntax::Definition& link : file.links) rangeLabels_.insert(link.name.text);

    for (const auto& [name, what] : literals_) warnOfLiteral(*name, what, file);
    // A file with no scenario may be kept for its params alone.
    if (file.scenarios.empty()) return;
    for (const syntax::Definition& param : file.params) {
      if (read_.contains(param.name.text)) continue;
      reporter.warn(Lint::UnusedParam, param.name.span, fmt::format("param '{}' is never used", param.name.text),
                    "use it or remove it: a '--set' of it changes nothing");
    }
  }

 private:
  /// A field may well be named as the number that it is compared with. Only a text could have been meant as a name.
  void warnOfLiteral(const syntax::Name& name, std::string_view what, const syntax::File& file) {
    const auto param = std::ranges::find(file.params, name.text, [](const auto& each) { return each.name.text; });
    const syntax::Expression& value = param->value;
    const bool isOtherText = value.literal->kind() == Value::Kind::Text && value.literal->asText() != name.text;
    const bool quoted = reporter_.text(name.span).starts_with('"');
    if (quoted || (what == kLinkLabel && rangeLabels_.contains(name.text))) return;
    if (read_.contains(name.text) && !(isOtherText && what != kField)) return;
    reporter_.warn(Lint::ParamAsName, name.span,
                   fmt::format("'{}' is a literal name here, not the value of the param", name.text),
                   {fmt::format("a param cannot stand for {}: write the name itself, or \"{}\" if that is the name",
                                what, name.text),
                    fmt::format("\"{}\"", name.text)});
  }

  void noteLiteral(const syntax::Name& name, std::string_view what) {
    if (name.span.file == nullptr && params_.contains(name.text)) literals_.emplace_back(&name, what);
  }

  void visit(const syntax::Scenario& scenario) {
    for (const syntax::Configuration& configuration : scenario.configurations) {
      for (const syntax::Constraint& constraint : configuration.constraints) {
        for (const syntax::Name& label : constraint.labels) noteLiteral(label, kLinkLabel);
        visit(constraint.key);
        visit(constraint.patterns, constraint.condition);
      }
    }
    if (scenario.oncePer && scenario.oncePer->period) visit(*scenario.oncePer->period);
    if (scenario.tolerance) visit(scenario.tolerance->share);
    forEachStatement(scenario.body, [&](const syntax::Statement& statement) {
      for (const syntax::Name& name : statement.names) noteLiteral(name, kMessage);
      for (const syntax::Event& event : statement.events) visit(event);
      for (const syntax::Expression& expression : statement.expressions) visit(expression);
    });
  }

  void visit(const syntax::Zone& zone) {
    for (const syntax::Zone::Corner& corner : zone.corners) {
      visit(corner.x);
      visit(corner.y);
    }
  }

  void visit(const syntax::StateRule& rule) {
    visit(rule.event);
    visit(rule.key);
    visit(rule.values, rule.lifetime);
  }

  void visit(const syntax::Event& event) {
    noteLiteral(event.name, event.key ? kTable : event.kind == syntax::Event::Kind::Update ? kField : kMessage);
    if (event.key) visit(*event.key);
    visit(event.patterns, event.where);
  }

  void visit(const std::optional<syntax::Pattern>& key) {
    if (!key) return;
    noteLiteral(key->name, kTable);
    visit(key->value);
  }

  void visit(const std::vector<syntax::Pattern>& patterns, const std::optional<syntax::Expression>& where) {
    for (const syntax::Pattern& pattern : patterns) {
      noteLiteral(pattern.name, kField);
      visit(pattern.value);
    }
    if (where) visit(*where);
  }

  void visit(const syntax::Expression& expression) {
    forEachPart(expression, [&](const syntax::Expression& part) {
      if (part.kind == syntax::Expression::Kind::Name) read_.insert(part.name.text);
      if (part.kind == syntax::Expression::Kind::Access) noteLiteral(part.member, kField);
      if (part.kind >= syntax::Expression::Kind::Row) noteLiteral(part.member, kTable);
      if (part.kind == syntax::Expression::Kind::RowField) noteLiteral(part.field, kField);
    });
  }

  static constexpr std::string_view kMessage = "the name of a message";
  static constexpr std::string_view kField = "the name of a field or attribute";
  static constexpr std::string_view kTable = "the name of a table";
  static constexpr std::string_view kLinkLabel = "a link label";

  Reporter& reporter_;
  std::set<std::string> params_;
  std::set<std::string> read_;
  std::set<std::string> rangeLabels_;
  std::vector<std::pair<const syntax::Name*, std::string_view>> literals_;
};

}  // namespace

void warnOfParams(const syntax::File& file, Reporter& reporter) { const ParamWarnings warnings(file, reporter); }

}  // namespace termos
