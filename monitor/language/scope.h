#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "language/kinds.h"
#include "language/reporter.h"
#include "language/syntax.h"

namespace termos {

/// Stands for a role or label that was refused, until the checks have run.
inline constexpr std::uint32_t kUnresolved = UINT32_MAX;
constexpr RoleSet onlyIfResolved(Role role) { return role == kUnresolved ? 0 : only(role); }

/// A scenario has at most this many labels, and as many variables.
inline constexpr std::size_t kMaxBindings = 4096;

using ParamValues = std::map<std::string, OwnedValue>;

/// Refuses a role or param whose name an expression would read as something else.
void checkDeclaredName(const syntax::Name& name, std::string_view what, Reporter& reporter);
void reportDefinedTwice(const syntax::Name& name, std::string_view what, int firstLine, Reporter& reporter);

/// The names that can be seen at a point of the text, and their numbers. Outside a scenario there are only params.
class NameScope {
 public:
  NameScope(const ParamValues& params, Reporter& reporter) : params_(params), reporter_(reporter) {}

  /// Declares its roles.
  void enter(const syntax::Scenario& scenario);

  const OwnedValue* findParam(const std::string& name) const;
  std::optional<Role> findRole(const std::string& name) const;
  std::optional<Label> findLabel(const std::string& name) const;
  /// Whether the scenario defines it anywhere.
  bool hasLabel(const std::string& name) const { return everyLabel_.contains(name); }

  /// These two report a name that is not there, and give kUnresolved.
  Role role(const syntax::Name& name);
  Label label(const syntax::Name& name);
  /// Numbered at its first mention.
  Variable variable(const syntax::Name& name);

  Label defineLabel(const syntax::Name& name);
  /// The labels defined since `labels().size()` was `first` go out of sight.
  void closeLabels(std::size_t first, std::string_view localTo);

  /// The kinds of all the values that have bound the variable so far. None until something has.
  Kinds& kindsOf(Variable variable) { return variableKinds_[variable]; }

  const std::vector<std::string>& roles() const { return roles_; }
  const std::vector<std::string>& labels() const { return labels_; }
  const std::vector<std::string>& variables() const { return variables_; }
  std::vector<std::string> paramNames() const;
  std::vector<std::string> visibleLabels() const;

 private:
  struct Visible {
    Label label;
    int line;
  };

  void checkRoom(std::size_t used, const syntax::Name& name, std::string_view what);

  const ParamValues& params_;
  Reporter& reporter_;
  std::vector<std::string> roles_;
  std::vector<std::string> labels_;
  std::vector<std::string> variables_;
  std::vector<Kinds> variableKinds_;
  std::map<std::string, Variable> variableNumbers_;
  std::map<std::string, Visible> visibleLabels_;
  std::map<std::string, std::string_view> closedLabels_;  ///< Labels that are out of sight, and what each was local to.
  std::set<std::string> everyLabel_;
};

}  // namespace termos
