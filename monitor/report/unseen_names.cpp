#include "report/unseen_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "language/suggest.h"

namespace termos {
namespace {

constexpr std::bitset<3> kSend = 0b001;
constexpr std::bitset<3> kReceive = 0b010;
constexpr std::bitset<3> kAction = 0b100;

/// Gathers what the input has to show for a scenario to see anything.
class Needs {
 public:
  explicit Needs(const Scenario& scenario) : messageOfLabel_(scenario.labels.size()) {
    for (const Configuration& configuration : scenario.configurations) {
      for (const Constraint& constraint : configuration.constraints) visit(constraint);
    }
    visit(scenario.body);
    if (scenario.ranges.empty()) return;
    // The file's ranges make the links, and their labels were checked when it was loaded.
    names.positions = names.positions || links;
    names.linkLabels.clear();
    links = false;
  }

  ShownNames names;
  bool links = false;

 private:
  void visit(const Constraint& constraint) {
    links = links || constraint.kind == Constraint::Kind::Link || constraint.kind == Constraint::Kind::NoLink;
    names.linkLabels.insert(constraint.labels.begin(), constraint.labels.end());
    if (constraint.kind == Constraint::Kind::Attribute) needAttribute(constraint.pattern.name);
    visit(constraint.pattern.value);
    visit(constraint.condition);
  }

  void visit(const Block& block) {
    for (const Statement& statement : block) {
      for (const std::string& name : statement.names) names.messages.try_emplace(name);
      for (const EventForm& form : statement.events) visit(form);
      if (statement.kind == Statement::Kind::Receives) lateReceive(statement.index);
      for (const Expression& expression : statement.expressions) visit(expression);
      for (const Block& inner : statement.blocks) visit(inner);
    }
  }

  void visit(const EventForm& form) {
    const std::array<std::bitset<3>, 4> kinds = {kSend | kReceive, kSend, kReceive, kAction};
    ShownNames::Message& message = names.messages[form.name];
    message.kinds |= kinds[indexOf(form.kind)];
    if (form.label) messageOfLabel_[*form.label] = &message;
    for (const Pattern& pattern : form.patterns) {
      message.fields.insert(pattern.name);
      visit(pattern.value);
    }
    if (form.where) visit(*form.where);
  }

  void visit(const Expression& expression) {
    using Kind = Expression::Kind;
    const Kind kind = expression.kind;
    if ((kind == Kind::Field || kind == Kind::HasField) && messageOfLabel_[expression.index] != nullptr) {
      messageOfLabel_[expression.index]->fields.insert(expression.name);
    }
    if (kind == Kind::Attribute || kind == Kind::HasAttribute) needAttribute(expression.name);
    names.positions = names.positions || kind == Kind::Distance;
    links = links || kind == Kind::Neighbours;
    for (const Expression& operand : expression.operands) visit(operand);
  }

  void lateReceive(Label label) {
    if (messageOfLabel_[label] != nullptr) messageOfLabel_[label]->kinds |= kReceive;
  }

  void needAttribute(const std::string& name) {
    if (name == "x" || name == "y" || name == "z") {
      names.positions = true;
    } else {
      names.attributes.insert(name);
    }
  }

  std::vector<ShownNames::Message*> messageOfLabel_;
};

/// The nearest of the names that were shown or, if none is near, the first few.
std::string instead(const std::string& name, const std::set<std::string>& shown) {
  constexpr std::size_t kListed = 6;
  if (shown.empty()) return ", nor any other";
  std::vector<std::string> names(shown.begin(), shown.end());
  if (const std::optional<std::string> meant = likelyMeant(name, names))
    return fmt::format("; did you mean `{}`?", *meant);
  names.resize(std::min(names.size(), kListed));
  return fmt::format("; it showed `{}`{}", fmt::join(names, "`, `"),
                     shown.size() > kListed ? fmt::format(" and {} more", shown.size() - kListed) : "");
}

std::string describeKinds(std::bitset<3> kinds, std::string_view conjunction) {
  constexpr std::array<std::string_view, 3> kWords = {"a send", "a receive", "an action"};
  std::string text;
  for (std::size_t i = 0; i < kWords.size(); ++i) {
    if (kinds[i]) text.append(text.empty() ? "" : conjunction).append(kWords[i]);
  }
  return text;
}

void compare(std::string_view what, std::string_view owner, const std::set<std::string>& needed,
             const std::set<std::string>& shown, std::vector<std::string>& warnings) {
  for (const std::string& name : needed) {
    if (shown.contains(name)) continue;
    warnings.push_back(fmt::format("the input never showed {} `{}`{}{}", what, name, owner, instead(name, shown)));
  }
}

void compareMessages(const ShownNames& needed, const ShownNames& shown, std::vector<std::string>& warnings) {
  std::set<std::string> shownNames;
  for (const auto& [name, message] : shown.messages) shownNames.insert(name);
  for (const auto& [name, message] : needed.messages) {
    const auto found = shown.messages.find(name);
    if (found == shown.messages.end()) {
      compare(message.kinds == kAction ? "an action" : "a message", "", {name}, shownNames, warnings);
      continue;
    }
    if (const std::bitset<3> lacking = message.kinds & ~found->second.kinds; lacking.any()) {
      warnings.push_back(fmt::format("the input never showed `{}` as {}, only as {}", name,
                                     describeKinds(lacking, " or "), describeKinds(found->second.kinds, " and ")));
    }
    compare("a field", fmt::format(" of `{}`", name), message.fields, found->second.fields, warnings);
  }
}

}  // namespace

ShownNames::ShownNames(const SeenNames& seen, const Symbols& symbols) : positions(seen.positions) {
  const auto spelt = [&](const std::vector<NameId>& ids) {
    std::set<std::string> names;
    for (const NameId id : ids) names.emplace(symbols.name(id));
    return names;
  };
  for (const SeenNames::Message& message : seen.messages) {
    if (message.kinds.any()) messages[std::string(symbols.name(message.name))] = {message.kinds, spelt(message.fields)};
  }
  attributes = spelt(seen.attributes);
  linkLabels = spelt(seen.linkLabels);
}

std::vector<std::string> unseenNames(const Scenario& scenario, const ShownNames& shown) {
  const Needs needs(scenario);
  std::vector<std::string> warnings;
  compareMessages(needs.names, shown, warnings);
  compare("an attribute", "", needs.names.attributes, shown.attributes, warnings);
  compare("a link label", "", needs.names.linkLabels, shown.linkLabels, warnings);
  if (needs.links && shown.linkLabels.empty()) {
    warnings.push_back(fmt::format("the input never showed a link{}",
                                   shown.positions ? "; to get links from its positions, declare a range such as "
                                                     "`link radio <= 250`"
                                                   : ""));
  }
  if (needs.names.positions && !shown.positions) {
    const bool hidden = !scenario.ranges.empty() && !shown.linkLabels.empty();
    warnings.push_back(fmt::format("the input never showed a position{}",
                                   hidden ? ", and its `link` events give no links where ranges are declared" : ""));
  }
  return warnings;
}

}  // namespace termos
