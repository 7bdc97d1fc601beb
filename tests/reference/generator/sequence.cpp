// Each configuration is a small edit of the one before, so that most constraints carry over and traces can follow.

#include "generator/sequence.h"

#include <algorithm>
#include <map>

#include "generator/rows.h"

namespace termos::reference {
namespace {

constexpr const char* kNoLink = "-/-";

struct Draft {
  std::map<std::pair<std::string, std::string>, std::string> pairs;  ///< kNoLink, or what follows a link's roles.
  std::map<std::string, std::string> patterns;                       ///< By role.
  std::set<std::string> absent;
  std::string where;
  std::set<std::string> whereRoles;
  std::vector<DraftRow> rows;
};

std::string opposite(const std::string& constraint, const char* otherwise) {
  for (const auto& [one, other] : {std::pair(" : near", " : far"),
                                   {"on = true", "on = false"},
                                   {"lane = 0", "lane = 1"},
                                   {"kind = \"car\"", "kind = \"rsu\""}}) {
    if (constraint == one) return other;
    if (constraint == other) return one;
  }
  return otherwise;
}

void addVariables(const std::string& text, std::map<std::string, Type>& variables) {
  const std::map<std::string, Type> pool = {{"$l", Type::Number}, {"$j", Type::Number}, {"$e", Type::Number},
                                            {"$u", Type::Node},   {"$d", Type::Node},   {"$h", Type::Node},
                                            {"$c", Type::Text}};
  for (const auto& variable : pool) {
    if (text.find(variable.first) != std::string::npos) variables.insert(variable);
  }
}

class SequenceWriter {
 public:
  SequenceWriter(Random& random, const Vocabulary* vocabulary) : random_(random), vocabulary_(vocabulary) {
    const std::vector<std::string> names = {"a", "b", "c", "d"};
    result_.roles.assign(names.begin(), names.begin() + random.oneOf({1, 2, 2, 2, 2, 3, 3, 3, 3, 4}));
    result_.text = "roles " + commaSeparated(random.shuffled(result_.roles)) + "\n";
    withAbsent_ = roles().size() > 1 && random.percent(25);
  }

  WrittenSequence write() {
    if (random_.percent(15)) {
      result_.stages.push_back({.visible = visibleIn({})});
      return result_;
    }
    const bool handOver = roles().size() > 2 && !withAbsent_ && random_.percent(30);
    const std::size_t length = std::max(random_.oneOf({1, 1, 2, 2, 2, 3, 3, 4}), handOver || withAbsent_ ? 2 : 1);
    Draft draft = firstDraft();
    if (handOver) {
      if (random_.percent(60)) draft.pairs.clear();
      draft.pairs[{"a", "b"}] = linkLabels();
      draft.pairs[{"a", "c"}] = kNoLink;
    }
    for (std::size_t stage = 0; stage < length; ++stage) {
      const bool last = stage + 1 == length;
      if (stage == 1 && handOver) {
        std::swap(draft.pairs[{"a", "b"}], draft.pairs[{"a", "c"}]);
      } else if (stage > 1 && random_.percent(30)) {
        draft = drafts_[stage - 2];
      } else if (stage > 0) {
        const std::string before = constraints(draft);
        if (random_.percent(90)) contradict(draft);
        while (constraints(draft) == before || random_.percent(25)) edit(draft);
      }
      if (last) std::erase_if(draft.absent, [&](const std::string& role) { return !everPresent_.contains(role); });
      addStage(draft, handOver ? 80 : 35);
    }
    return result_;
  }

 private:
  const std::vector<std::string>& roles() const { return result_.roles; }

  Draft firstDraft() {
    Draft draft;
    const int linked = random_.oneOf({0, 40, 60, 85});
    for (const std::string& role : roles()) {
      for (const std::string& other : roles()) {
        if (role >= other) continue;
        if (random_.percent(linked)) {
          draft.pairs[{role, other}] = linkLabels();
        } else if (random_.percent(40)) {
          draft.pairs[{role, other}] = kNoLink;
        }
      }
      if (random_.percent(25)) draft.patterns[role] = patterns();
      if (withAbsent_ && draft.absent.size() + 1 < roles().size() && random_.percent(40)) draft.absent.insert(role);
    }
    for (int left = vocabulary_ == nullptr ? 0 : random_.oneOf({0, 0, 1, 1, 1, 2}); left > 0; --left) addRow(draft);
    // With all that and rows too, it would seldom hold.
    if (!draft.rows.empty() && random_.percent(65)) draft.pairs.clear();
    if (!draft.rows.empty() && random_.percent(65)) draft.patterns.clear();
    if (draft.pairs.empty() && draft.patterns.empty() && draft.rows.empty())
      draft.patterns["a"] = random_.word({"on = true", "lane = 0"});
    if (random_.percent(vocabulary_ != nullptr && draft.rows.empty() ? 65 : 30)) addWhere(draft);
    return draft;
  }

  std::string linkLabels() {
    return random_.percent(55) ? "" : random_.word({" : near", " : far", " : near | far", " : far | mid", " : $c"});
  }

  std::string patterns() {
    if (vocabulary_ != nullptr && random_.percent(30)) {
      return concat({random_.pick(vocabulary_->attributes), " = ", random_.word({"0", "1", "$l", "$j"})});
    }
    return random_.word({"kind = \"car\"", "kind = \"rsu\"", "lane = 1", "lane = 0", "lane = $l", "lane = $l",
                         "lane = $j", "on = true", "on = false", "buddy = $u", "kind = \"car\", lane = $l", "y = 0",
                         "on = ($l > 0), lane = $l", "lane = N - 1"});
  }

  /// Without the roles that are gone.
  Visible visibleIn(const Draft& draft) const {
    Visible visible{.variables = variables_, .vocabulary = vocabulary_};
    for (const std::string& role : roles()) {
      if (!draft.absent.contains(role)) visible.roles.insert(role);
    }
    return visible;
  }

  void addRow(Draft& draft) {
    const Visible visible = visibleIn(draft);
    if (!visible.roles.empty()) draft.rows.push_back(writeRow(random_, visible, drafts_.empty()));
  }

  void addWhere(Draft& draft) {
    Visible visible = visibleIn(draft);
    for (const std::string& role : draft.absent) {
      if (everPresent_.contains(role) && random_.percent(30)) visible.goneRoles.insert(role);
    }
    if (drafts_.empty() && vocabulary_ != nullptr) addVariables(constraints(draft), visible.variables);
    draft.whereRoles = visible.roles;
    draft.where = "where " + ExpressionWriter(random_, visible).truth(random_.between(0, 2));
    if (visible.roles.size() < 2 || random_.percent(vocabulary_ == nullptr ? 60 : 90)) return;
    const std::vector<std::string> two = random_.shuffled<std::string>({visible.roles.begin(), visible.roles.end()});
    draft.where = random_.oneOf({"where size(neighbours(" + two[0] + ")) " + random_.word({"> 1", "<= 1"}),
                                 two[0] + "(buddy = " + two[1] + ")", two[0] + "(lane = " + two[1] + ".lane)",
                                 "where " + two[0] + ".lane <= " + two[1] + ".lane",
                                 "where distance(" + two[0] + ", " + two[1] + ") < 4",
                                 "where exists i in neighbours(" + two[0] + ") : neighbours(i) includes " + two[1]});
  }

  /// An edit that the earlier configuration cannot survive, without which its window would have no cause to close.
  void contradict(Draft& draft) {
    const std::string role = random_.pick(roles());
    if (withAbsent_ && random_.percent(70)) {
      if (!draft.absent.empty() && random_.percent(60)) {
        draft.absent.erase(random_.pick(draft.absent));
      } else {
        draft.absent.insert(role);
      }
    } else if (!draft.rows.empty() && random_.percent(60)) {
      contradictRow(random_, draft.rows[random_.index(draft.rows.size())]);
    } else if (!draft.pairs.empty() && (draft.patterns.empty() || random_.percent(75))) {
      std::string& tie = draft.pairs[random_.pick(draft.pairs).first];
      tie = tie == kNoLink ? linkLabels() : opposite(tie, kNoLink);
    } else if (!draft.patterns.empty()) {
      std::string& pattern = draft.patterns[random_.pick(draft.patterns).first];
      pattern = opposite(pattern, "lane = $j");
    }
  }

  void edit(Draft& draft) {
    const std::vector<std::string> order = random_.shuffled(roles());
    if (withAbsent_ && random_.percent(45)) {
      if (draft.absent.erase(order[0]) == 0) draft.absent.insert(order[0]);
    } else if (vocabulary_ != nullptr && random_.percent(40)) {
      if (!draft.rows.empty() && random_.percent(60)) draft.rows.erase(draft.rows.begin());
      if (random_.percent(75)) addRow(draft);
    } else if (order.size() > 1 && random_.percent(70)) {
      const std::pair<std::string, std::string> pair = std::minmax(order[0], order[1]);
      const bool linked = draft.pairs.contains(pair) && draft.pairs[pair] != kNoLink;
      draft.pairs[pair] = linked && random_.percent(70) ? kNoLink : linkLabels();
      if (random_.percent(12)) draft.pairs.erase(pair);
    } else if (random_.percent(75)) {
      draft.patterns[order[0]] = patterns();
      if (random_.percent(15)) draft.patterns.erase(order[0]);
    } else if (draft.where.empty()) {
      addWhere(draft);
    } else {
      draft.where.clear();
    }
  }

  /// Without those on absent roles.
  std::string constraints(const Draft& draft) const {
    const auto isAbsent = [&](const std::string& role) { return draft.absent.contains(role); };
    std::string text;
    for (const auto& [role, patterns] : draft.patterns) {
      if (!isAbsent(role)) text += concat({role, "(", patterns, ")\n"});
    }
    for (const auto& [pair, tie] : draft.pairs) {
      if (isAbsent(pair.first) || isAbsent(pair.second)) continue;
      text += pair.first + (tie == kNoLink ? " -/- " + pair.second : " -- " + pair.second + tie) + "\n";
    }
    for (const DraftRow& row : draft.rows) {
      const auto isUnknown = [&](const std::string& role) { return isAbsent(role) && !everPresent_.contains(role); };
      if (std::ranges::none_of(row.read, isAbsent) && std::ranges::none_of(row.named, isUnknown)) text += row.text();
    }
    for (const std::string& role : draft.absent) text += "absent " + role + "\n";
    if (!draft.where.empty() && std::ranges::none_of(draft.whereRoles, isAbsent)) text += draft.where + "\n";
    return text;
  }

  void addStage(const Draft& draft, int gapChance) {
    drafts_.push_back(draft);
    const std::string text = constraints(draft);
    const auto [named, isNew] = names_.try_emplace(text, "C" + std::to_string(names_.size()));
    if (isNew) result_.text += concat({"config ", named->second, " {\n", text, "}\n"});

    addVariables(text, variables_);
    WrittenStage stage{named->second};
    if (!withAbsent_ && random_.percent(gapChance)) stage.gap = ExpressionWriter(random_, {}).constantDuration();
    stage.visible = visibleIn(draft);
    everPresent_.insert(stage.visible.roles.begin(), stage.visible.roles.end());
    for (const std::string& role : draft.absent) {
      if (everPresent_.contains(role)) stage.visible.goneRoles.insert(role);
    }
    for (const auto& [pair, tie] : draft.pairs) {
      if (tie == kNoLink) stage.unlinked.insert({pair, {pair.second, pair.first}});
    }
    result_.stages.push_back(stage);
  }

  Random& random_;
  const Vocabulary* vocabulary_;
  WrittenSequence result_;
  bool withAbsent_ = false;
  std::vector<Draft> drafts_;
  std::map<std::string, std::string> names_;  ///< By the configuration's constraints.
  std::map<std::string, Type> variables_;
  std::set<std::string> everPresent_;
};

}  // namespace

WrittenSequence writeSequence(Random& random, const Vocabulary* vocabulary) {
  return SequenceWriter(random, vocabulary).write();
}

}  // namespace termos::reference
