#include "generator/statements.h"

#include <algorithm>
#include <map>

namespace termos::reference {
namespace {

/// What is sure to have happened before a role's next step. Keeping to it gets most scenarios past the static checks.
struct Known {
  std::set<std::string> labels;
  std::map<std::string, Type> variables;
  bool started = false;  ///< Statements that need no event are allowed.

  void learn(Known other) {
    labels.merge(other.labels);
    variables.merge(other.variables);
    started |= other.started;
  }
};

/// By each role of a block.
using Scope = std::map<std::string, Known>;

Known meet(Scope& scope) {
  Known all;
  for (const auto& [role, known] : scope) all.learn(known);
  for (auto& [role, known] : scope) known = all;
  return all;
}

class StatementWriter {
 public:
  StatementWriter(Random& random, const WrittenSequence& sequence) : random_(random), sequence_(sequence) {}

  std::string write() {
    const bool byEvents = random_.percent(70);
    Scope scope;
    for (const std::string& role : sequence_.roles) scope[role].started = !byEvents;
    const std::string once = byEvents && random_.percent(25) ? oncePer() : "";
    std::string text;
    while (hasChangesLeft() && random_.percent(45)) text += change(scope);

    const bool considered = random_.percent(10);
    if (considered) text += considerHead() + " {\n";
    insideConsider_ = considered;
    if (byEvents) {
      text += leading(scope, 2);
    } else if (random_.percent(50)) {
      text += single(scope);
    }
    text += block(scope, 2, byEvents ? random_.oneOf({0, 0, 0, 1, 1, 2}) : 0);
    while (hasChangesLeft()) {
      text += !considered && random_.percent(20) ? changeInTime(scope) : change(scope);
      text += block(scope, 1, random_.oneOf({0, 0, 0, 1}));
    }
    const Known known = meet(scope);
    const std::string last = assertion(scope);
    const bool tolerates = hasState() && last != "assert true\n" && last != "assert false\n" && random_.percent(25);
    return concat({once, tolerates ? tolerance(known) : "", text, last, considered ? "}\n" : ""});
  }

 private:
  const WrittenStage& stage() const { return sequence_.stages[stage_]; }
  bool hasState() const { return stage().visible.vocabulary != nullptr; }
  bool hasChangesLeft() const { return stage_ + 1 < sequence_.stages.size(); }
  std::string freshName(const char* stem) { return stem + std::to_string(++names_); }
  std::string messageName() { return random_.word({"p", "p", "q", "q", "r"}); }
  std::string considerHead() { return "consider " + random_.word({"p", "q", "r", "p, r", "q, r"}); }

  ExpressionWriter writer(const Known& known) {
    Visible visible = stage().visible;
    visible.labels = known.labels;
    visible.variables.insert(known.variables.begin(), known.variables.end());
    return {random_, visible};
  }

  std::string predicate(const Known& known) { return writer(known).truth(random_.oneOf({0, 0, 1, 2})); }

  std::string timer(const Known& known) {
    return known.started && random_.percent(25) ? writer(known).write(Type::Duration, 2)
                                                : writer(known).constantDuration();
  }

  /// In random order.
  std::vector<std::string> presentRoles(const Scope& scope) {
    std::vector<std::string> roles;
    for (const std::string& role : stage().visible.roles) {
      if (scope.contains(role)) roles.push_back(role);
    }
    return random_.shuffled(roles);
  }

  std::string oncePer() {
    onceFields_ = random_.oneOf<std::vector<std::string>>({{"n"}, {"k"}, {"n", "k"}, {"to"}});
    std::vector<std::string> variables;
    for (const std::string& field : onceFields_) variables.push_back("$" + field);
    if (!stage().visible.variables.empty() && random_.percent(40))
      variables.push_back(random_.pick(stage().visible.variables).first);
    return concat({"once per ", commaSeparated(variables),
                   random_.percent(65) ? " for " + writer({}).constantDuration() : "", "\n"});
  }

  std::string tolerance(const Known& known) {
    std::set<std::string> names(sequence_.roles.begin(), sequence_.roles.end());
    for (const auto* variables : {&known.variables, &stage().visible.variables}) {
      for (const auto& [name, type] : *variables) names.insert(name);
    }
    std::vector<std::string> per = random_.shuffled<std::string>({names.begin(), names.end()});
    per.resize(std::min(per.size(), random_.index(4)));
    return concat({"tolerate ", random_.word({"0", "0.1", "0.5", "1 / N", "0.75", "0.9"}), per.empty() ? "" : " per ",
                   commaSeparated(per), "\n"});
  }

  std::string change(Scope& scope) {
    meet(scope);
    ++stage_;
    return concat({"change ", stage().configuration, stage().gap.empty() ? "" : " gap ", stage().gap, "\n"});
  }

  std::string changeInTime(Scope& scope) {
    return concat({"within ", timer(meet(scope)), " {\n", block(scope, 0, random_.between(0, 1)), change(scope),
                   block(scope, 0, random_.oneOf({0, 0, 1})), "}\n"});
  }

  std::string assertion(Scope& scope) {
    const Known known = meet(scope);
    if (random_.percent(15)) return random_.word({"assert true\n", "assert false\n"});
    if (random_.percent(20)) return "assert " + predicate(known) + "\n";
    return concat({"assert", random_.percent(60) ? " within " + timer(known) : "",
                   random_.percent(25) ? " unless change" : "", " {\n", block(scope, 2, random_.oneOf({1, 1, 1, 2, 3})),
                   "}\n"});
  }

  std::string block(Scope& scope, int depth, int length) {
    std::string text;
    for (int place = 0; place < length; ++place) text += statement(scope, depth);
    return text;
  }

  std::string statement(Scope& scope, int depth) {
    if (presentRoles(scope).empty() || random_.percent(singleChance_)) return single(scope);
    if (depth > 0 && random_.percent(45)) return fragment(scope, depth - 1, /*leads=*/false);
    const std::string heard = random_.percent(40) ? receives(scope) : "";
    return heard.empty() ? event(scope) : heard;
  }

  std::string leading(Scope& scope, int depth) {
    if (presentRoles(scope).empty()) return "";
    return depth > 0 && random_.percent(30) ? fragment(scope, depth - 1, /*leads=*/true) : event(scope);
  }

  /// Narrows `inner` to some of its roles, now and then.
  std::string over(Scope& inner) {
    std::vector<std::string> roles = presentRoles(inner);
    if (roles.empty() || random_.percent(65)) return "";
    roles.resize(random_.between(1, static_cast<int>(roles.size())));
    Scope narrowed;
    for (const std::string& role : roles) narrowed[role] = inner[role];
    if (!meet(narrowed).started) return "";
    inner = narrowed;
    return " over " + commaSeparated(roles);
  }

  std::string single(Scope& scope) {
    if (random_.percent(30)) {
      Scope inner = scope;
      const std::string roles = over(inner);
      const Known known = meet(inner);
      for (const auto& [role, learnt] : inner) scope[role] = learnt;
      return known.started ? concat({"check ", predicate(known), roles, "\n"}) : "";
    }
    const Known known = meet(scope);
    if (!known.started) return "";
    if (random_.percent(40)) return "wait " + timer(known) + "\n";
    if (insideRepeat_ || random_.percent(55)) return "await " + predicate(known) + "\n";
    const std::string variable = freshName("$v");
    const Type type = random_.oneOf({Type::Number, Type::Node, Type::Set, Type::Truth, Type::Duration});
    for (auto& [role, learnt] : scope) learnt.variables[variable] = type;
    return concat({"let ", variable, " = ", writer(known).write(type, 1), "\n"});
  }

  std::string receives(Scope& scope) {
    const std::string role = presentRoles(scope).at(0);
    for (const std::string& label : scope[role].labels) {
      if (senders_.contains(label) && senders_[label] != role) return concat({role, " receives ", label, "\n"});
    }
    return "";
  }

  std::string patterns(Known& known) {
    std::vector<std::string> written;
    Known after = known;
    const std::vector<std::pair<std::string, Type>> fields = {
        {"n", Type::Number}, {"k", Type::Number}, {"to", Type::Node}, {"s", Type::Set}};
    for (const auto& [field, type] : fields) {
      const bool needed = !known.started && std::ranges::count(onceFields_, field) > 0;
      if (!needed && !random_.percent(type == Type::Set ? 4 : patternChance_)) continue;
      if (needed || !random_.percent(computedChance_)) {
        const std::string variable = !needed && type == Type::Number ? random_.word({"$n", "$k"}) : "$" + field;
        after.variables[variable] = type;
        written.push_back(concat({field, " = ", variable}));
      } else {
        written.push_back(field + " = " + writer(after).write(type, random_.oneOf({0, 1, 2})));
      }
    }
    known = after;
    return written.empty() ? "" : "(" + commaSeparated(random_.shuffled(written)) + ")";
  }

  /// What follows `updates`.
  std::string updated(Known& known) {
    if (random_.percent(45)) return writer(known).fill("«@a|@a|@a|position|position|x|y|on|n|to|s|route»", 0);
    const std::string table = writer(known).fill("«@b|@b|@b|cache|link»", 0);
    const Type type = table == "cache" ? Type::Number : Type::Node;
    if (random_.percent(40)) return concat({table, "[", writer(known).write(type, 0), "]"});
    const std::string variable = type == Type::Number ? "$k" : random_.word({"$to", "$d"});
    known.variables[variable] = type;
    return table + "[" + variable + "]";
  }

  /// An event that is not sent to a role has no `receivers`.
  std::string form(const std::string& role, const std::vector<std::string>& receivers, Known& known) {
    std::string text = random_.oneOf({role + " does ", role + " -> any : ", "any -> " + role + " : "});
    if (!receivers.empty()) text = role + " -> " + commaSeparated(receivers) + " : ";
    const bool updates = hasState() && receivers.empty() && random_.percent(40);
    const bool sends = !updates && text.starts_with(role + " ->");
    if (updates) text = role + " updates ";
    text += concat({updates ? updated(known) : messageName(), patterns(known)});
    if (random_.percent(45)) {
      const std::string label = freshName("m");
      known.labels.insert(label);
      if (sends) senders_[label] = role;
      text = label + " = " + text;
    }
    return random_.percent(15) ? text + " where " + predicate(known) : text;
  }

  std::string event(Scope& scope) {
    std::vector<std::string> receivers = presentRoles(scope);
    const std::string role = receivers.back();
    receivers.pop_back();
    std::erase_if(receivers, [&](const std::string& other) { return stage().unlinked.contains({role, other}); });
    receivers.resize(std::min(receivers.size(), random_.oneOf<std::size_t>({0, 0, 0, 1, 1, 1, 2})));
    if (random_.percent(2)) receivers.push_back(role);
    const std::string text = form(role, receivers, scope[role]);
    scope[role].started = true;
    for (const std::string& receiver : receivers) scope[receiver].learn(scope[role]);
    return text + "\n";
  }

  std::string forbiddenForms(const Known& known) {
    std::vector<std::string> forms(random_.oneOf({1, 1, 2}));
    for (std::string& text : forms) {
      Known local = known;
      local.started = true;
      text = form(random_.pick(stage().visible.roles), {}, local);
    }
    return commaSeparated(forms);
  }

  /// The line that opens a fragment's first operand, and those that open the others.
  std::vector<std::string> heads(const std::string& word, Scope& inner) {
    const bool takesOver = word == "par" || word == "alt" || word == "opt" || word == "consider";
    const std::string roles = takesOver ? over(inner) : "";
    const Known known = meet(inner);
    if (word == "within") return {"within " + timer(known)};
    if (word == "repeat") return {"repeat " + random_.word({"1", "2", "N", "3"})};
    if (word == "without") return {"without " + forbiddenForms(known)};
    if (word == "consider") return {considerHead() + roles};
    if (word == "opt") return {"opt (" + predicate(known) + ")" + roles};
    if (word == "alt") {
      std::vector<std::string> lines = {"alt (" + predicate(known) + ")" + roles};
      if (random_.percent(40)) lines.push_back("} else (" + predicate(known) + ")");
      if (random_.percent(60)) lines.emplace_back("} else");
      return lines;
    }
    std::vector<std::string> lines(random_.oneOf({2, 2, 2, 3}), word == "par" ? "} and" : "} or");
    lines[0] = word + roles;
    return lines;
  }

  std::string operand(const std::string& word, Scope& scope, int depth, bool leads) {
    std::string first;
    if (word == "either") {
      const Known known = meet(scope);
      if (!leads && known.started) first = random_.percent(35) ? "wait " + timer(known) + "\n" : receives(scope);
      if (first.empty()) first = event(scope);
    } else {
      if (!leads && random_.percent(4)) return "";
      first = leads ? leading(scope, depth) : statement(scope, depth);
    }
    return first + block(scope, depth, random_.oneOf({0, 0, 0, 1}));
  }

  std::string fragment(Scope& scope, int depth, bool leads) {
    Scope inner = scope;
    std::string word = random_.word({"par", "either", "within", "repeat", "without", "without", "consider"});
    if (word == "consider" && insideConsider_) word = "par";
    if (!leads && meet(inner).started && random_.percent(25)) word = random_.word({"alt", "opt"});
    const bool wasInsideConsider = std::exchange(insideConsider_, insideConsider_ || word == "consider");
    const bool wasInsideRepeat = std::exchange(insideRepeat_, insideRepeat_ || word == "repeat");

    inner = scope;
    std::string text;
    std::vector<Known> ends;
    for (const std::string& head : heads(word, inner)) {
      Scope own = inner;
      text += concat({head, " {\n", operand(word, own, depth, leads)});
      ends.push_back(meet(own));
    }
    for (Known& end : ends) {
      const bool chooses = word == "alt" || word == "opt" || word == "either";
      if (chooses || word == "repeat") end.labels.clear();
      std::erase_if(end.variables, [&](const auto& variable) {
        const auto binds = [&](const Known& other) { return other.variables.contains(variable.first); };
        return chooses && (word != "either" || !std::ranges::all_of(ends, binds));
      });
      for (auto& [role, known] : inner) known.learn(end);
    }
    for (const auto& [role, known] : inner) scope[role] = known;
    insideConsider_ = wasInsideConsider;
    insideRepeat_ = wasInsideRepeat;
    return text + "}\n";
  }

  Random& random_;
  const WrittenSequence& sequence_;
  std::size_t stage_ = 0;
  int names_ = 0;
  std::vector<std::string> onceFields_;         ///< Every starting event binds a variable named after each.
  std::map<std::string, std::string> senders_;  ///< By label.
  bool insideConsider_ = false;
  bool insideRepeat_ = false;
  // Each scenario has its own leanings, since a fault often needs several of one rare thing.
  int patternChance_ = random_.oneOf({10, 18, 18, 60});
  int computedChance_ = random_.oneOf({30, 50, 85});
  int singleChance_ = random_.oneOf({15, 25, 60});
};

}  // namespace

std::string writeStatements(Random& random, const WrittenSequence& sequence) {
  return StatementWriter(random, sequence).write();
}

}  // namespace termos::reference
