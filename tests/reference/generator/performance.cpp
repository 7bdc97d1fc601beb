#include "generator/performance.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "checker/matches.h"
#include "checker/patterns.h"

namespace termos::reference {
namespace {

using Kind = syntax::Statement::Kind;
using Tie = syntax::Constraint::Kind;

class Performer {
 public:
  Performer(Random& random, World& world, const syntax::File& file, const syntax::Scenario& scenario)
      : random_(random), world_(world), declared_(declarationsOf(file)), sequence_(sequenceOf(scenario, declared_)) {
    const std::vector<std::string> nodes = random.shuffled(world.nodes());
    for (const syntax::Name& role : scenario.roles) cast_.emplace(role.text, nodes.at(cast_.size()));
    arrangeNextStage();
    act(scenario.body);
  }

  const std::vector<Beat>& beats() const { return beats_; }

 private:
  void act(const syntax::Block& block) {
    for (const syntax::Statement& statement : block) {
      while (!declared_.file->rules.empty() && random_.percent(45)) {
        const std::string node = random_.pick(cast_).second;
        setOff(random_.pick(declared_.file->rules), node);
      }
      for (int times = random_.percent(15) ? random_.between(0, 3) : 1; times > 0; --times) actEvent(statement);
      if (statement.kind == Kind::Change) arrangeNextStage();
      if (statement.kind == Kind::Wait || statement.kind == Kind::Await) beats_.push_back({{}, true});
      if (statement.blocks.empty()) continue;
      if (statement.kind == Kind::Repeat) act(statement.blocks[0]);
      std::vector<std::size_t> order(statement.blocks.size());
      std::iota(order.begin(), order.end(), 0);
      order = random_.shuffled(order);
      if (statement.kind != Kind::Par) order.resize(1);
      for (const std::size_t operand : order) act(statement.blocks[operand]);
    }
  }

  void actEvent(const syntax::Statement& statement) {
    if (statement.kind == Kind::Receives && sends_.contains(statement.name.text)) {
      beats_.push_back({{world_.receiveOf(sends_.at(statement.name.text), cast_.at(statement.role.text))}});
    }
    if (statement.kind != Kind::Event && (statement.kind != Kind::Without || random_.percent(65))) return;
    const syntax::Event& form = statement.events.at(random_.index(statement.events.size()));
    if (form.kind == syntax::Event::Kind::Update) {
      actUpdate(form, cast_.at(form.role.text));
      return;
    }
    Event event = world_.message(firstEventOf(form), cast_.at(form.role.text), form.name.text);
    if (!form.receivers.empty() && event.peer) event.peer = cast_.at(form.receivers[0].text);
    if (form.receivers.size() > 1 && random_.percent(85)) event.peer.reset();
    satisfy(form.patterns, event.fields);
    if (form.label) sends_[form.label->text] = event;
    beats_.push_back({{event}});
    for (const syntax::Name& receiver : form.receivers) {
      beats_.push_back({{world_.receiveOf(event, cast_.at(receiver.text))}});
    }
  }

  void satisfy(const std::vector<syntax::Pattern>& patterns, Values& fields) {
    for (const auto& [name, value] : patterns) {
      if (value.kind == syntax::Expression::Kind::Variable) {
        fields[name.text] = variables_.try_emplace(value.name.text, world_.value(name.text)).first->second;
      } else if (value.kind == syntax::Expression::Kind::Literal || value.kind == syntax::Expression::Kind::Name) {
        fields[name.text] = evaluate(value, {&declared_, &cast_});
      }
    }
  }

  Value keyFor(const std::string& table, const syntax::Expression& key) {
    const std::string field = table == "cache" ? "n" : "to";
    Values fields = {{field, world_.key(table)}};
    satisfy({{{field}, key}}, fields);
    return fields.at(field).kind == Value::Kind::Set ? world_.key(table) : fields.at(field);
  }

  /// An event that the rule may take. The fields that often make its key and its values are `wanted`.
  void setOff(const syntax::StateRule& rule, const std::string& node, const Values& wanted = {}) {
    if (rule.event.kind == syntax::Event::Kind::Update) {
      beats_.push_back({changeOf(rule.event.name.text, node, world_.key(rule.event.name.text)), random_.percent(50)});
      return;
    }
    Event event = world_.message(firstEventOf(rule.event), node, rule.event.name.text);
    if (random_.percent(60)) event.fields["to"] = makeText(random_.pick(cast_).second);
    for (const auto& [name, value] : wanted) event.fields[name] = value;
    beats_.push_back({{event}});
  }

  /// Sets off the rules that write the table or attribute. False if there are none.
  bool askRules(const std::string& name, const std::string& node, const Values& wanted) {
    bool asked = false;
    for (const syntax::StateRule& rule : declared_.file->rules) {
      const auto isIt = [&](const syntax::Pattern& written) { return written.name.text == name; };
      if (!(rule.key ? isIt(*rule.key) : std::ranges::any_of(rule.values, isIt))) continue;
      if (!std::exchange(asked, true) || random_.percent(30)) setOff(rule, node, wanted);
    }
    return asked;
  }

  /// Input that probably changes the attribute or the row.
  std::vector<Event> changeOf(const std::string& name, const std::string& node, const Value& key) {
    const Event move{.kind = Event::Kind::Position, .node = node, .position = world_.point()};
    if (name == "position" || name == "x" || name == "y" || name == "z") return {move};
    if (name == "link") {
      if (!declared_.ranges.empty() || key.kind == Value::Kind::Boolean || asNode(key) == node) return {move};
      return {{random_.percent(65) ? Event::Kind::Link : Event::Kind::Unlink, node, asNode(key), world_.label()}};
    }
    if (name != "route" && name != "cache")
      return {{.kind = Event::Kind::Node, .node = node, .fields = {{name, world_.value(name)}}}};
    if (random_.percent(20)) return {{.kind = Event::Kind::Erase, .node = node, .name = name, .key = key}};
    return {world_.put(node, name, key)};
  }

  void actUpdate(const syntax::Event& form, const std::string& node) {
    const std::string& name = form.name.text;
    const Value key = form.key ? keyFor(name, *form.key) : world_.key(name);
    if (askRules(name, node, {{"to", key}})) {
      beats_.push_back({{}, true});
      return;
    }
    std::vector<Event> events = changeOf(name, node, key);
    if (events[0].kind == Event::Kind::Put || (!form.key && events[0].kind != Event::Kind::Erase)) {
      satisfy(form.patterns, events[0].fields);
    }
    beats_.push_back({events, random_.percent(75)});
  }

  /// Of a row constraint, or of a `where not has(row)`.
  void arrangeRow(const syntax::Constraint& constraint, std::vector<Event>& events) {
    if (constraint.condition) {
      const syntax::Expression* inner = &*constraint.condition;
      for (const char* word : {"not", "has"}) {
        if (inner->name.text != word || inner->operands.empty()) return;
        inner = inner->operands.data();
      }
      if (inner->kind != syntax::Expression::Kind::Row || inner->member.text == "link") return;
      events.push_back({.kind = Event::Kind::Erase,
                        .node = cast_.at(inner->name.text),
                        .name = inner->member.text,
                        .key = keyFor(inner->member.text, inner->operands[0])});
      return;
    }
    const std::string& table = constraint.key->name.text;
    const std::string& node = cast_.at(constraint.role.text);
    Event row = world_.put(node, table, keyFor(table, constraint.key->value));
    satisfy(constraint.patterns, row.fields);
    Values wanted = row.fields;
    wanted["to"] = *row.key;
    if (!askRules(table, node, wanted)) events.push_back(table == "link" ? changeOf(table, node, *row.key)[0] : row);
  }

  void arrangeNextStage() {
    const Stage& stage = sequence_.at(stage_++);
    const std::vector<syntax::Constraint>& constraints = stage.configuration->constraints;
    std::vector<Event> events;
    for (const auto& [role, node] : cast_) {
      const bool absent = std::ranges::any_of(constraints, [&, &name = role](const auto& each) {
        return each.kind == Tie::Absent && each.role.text == name;
      });
      if (absent) {
        events.push_back({Event::Kind::Leave, node});
        positions_.erase(node);
      } else if (!positions_.contains(node)) {
        // A node that is there already would not begin a match.
        if (stage_ == 1 && random_.percent(25)) beats_.push_back({{{Event::Kind::Leave, node}}});
        positions_[node] = events.emplace_back(world_.arrival(node)).position;
      }
    }
    for (const syntax::Constraint& constraint : constraints) {
      if (constraint.kind == Tie::Attributes) {
        events.push_back({Event::Kind::Node, cast_.at(constraint.role.text)});
        satisfy(constraint.patterns, events.back().fields);
      } else if (constraint.kind == Tie::Link || constraint.kind == Tie::NoLink) {
        events.push_back(linkEvent(constraint));
      } else if (constraint.kind != Tie::Absent) {
        arrangeRow(constraint, events);
      }
    }
    if (stage_ > 1 && random_.percent(30)) std::ranges::copy(world_.topologyNoise(), std::back_inserter(events));
    if (!declared_.ranges.empty()) moveIntoPlace(constraints, events);
    addTopologyBeats(events, stage.gap > 0 && random_.percent(75));
  }

  void addTopologyBeats(const std::vector<Event>& events, bool oneByOne) {
    if (!oneByOne) {
      beats_.push_back({events, true});
      return;
    }
    for (const Event& event : random_.shuffled(events)) beats_.push_back({{event}, random_.percent(70)});
  }

  Event linkEvent(const syntax::Constraint& constraint) {
    Event event{constraint.kind == Tie::Link ? Event::Kind::Link : Event::Kind::Unlink, cast_.at(constraint.role.text),
                cast_.at(constraint.other.text), label_};
    if (!constraint.labels.empty()) event.name = random_.pick(constraint.labels).text;
    return event;
  }

  bool isInPlace(const syntax::Constraint& constraint) const {
    if (constraint.kind != Tie::Link && constraint.kind != Tie::NoLink) return true;
    const auto label = labelInRange(declared_.ranges, positions_.at(cast_.at(constraint.role.text)),
                                    positions_.at(cast_.at(constraint.other.text)));
    if (!label || constraint.kind == Tie::NoLink) return !label && constraint.kind == Tie::NoLink;
    return constraint.labels.empty() || std::ranges::count(constraint.labels, *label, &syntax::Name::text) > 0;
  }

  void moveIntoPlace(const std::vector<syntax::Constraint>& constraints, std::vector<Event>& events) {
    const std::map<std::string, Point> before = positions_;
    const auto inPlace = [&](const syntax::Constraint& constraint) { return isInPlace(constraint); };
    for (int tries = 0; tries < 60 && !std::ranges::all_of(constraints, inPlace); ++tries) {
      const std::string node = random_.pick(positions_).first;
      positions_[node] = world_.point();
    }
    for (const auto& [node, position] : positions_) {
      if (position != before.at(node))
        events.push_back({.kind = Event::Kind::Position, .node = node, .position = position});
    }
  }

  Random& random_;
  World& world_;
  Declarations declared_;
  std::vector<Stage> sequence_;
  std::size_t stage_ = 0;
  Cast cast_;
  Values variables_;
  std::string label_ = world_.label();
  std::map<std::string, Event> sends_;      ///< By label.
  std::map<std::string, Point> positions_;  ///< Of the nodes that this performance has brought in.
  std::vector<Beat> beats_;
};

}  // namespace

std::vector<Beat> perform(Random& random, World& world, const syntax::File& file, const syntax::Scenario& scenario) {
  return Performer(random, world, file, scenario).beats();
}

}  // namespace termos::reference
