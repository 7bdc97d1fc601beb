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

/// What a file declares, and all its expressions can name.
struct FileNames {
  std::map<std::string, OwnedValue> params;                ///< Missing if it was refused.
  std::map<std::string, const syntax::Function*> defines;  ///< Null if it was refused.
  std::map<std::string, std::vector<Corner>> zones;

  /// These two bound what the calls of defines turn into.
  std::size_t nesting = 0;
  std::size_t expandedParts = 0;
};

template <typename Map>
std::vector<std::string> namesIn(const Map& map) {
  std::vector<std::string> names;
  names.reserve(map.size());
  for (const auto& entry : map) names.push_back(entry.first);
  return names;
}

/// Refuses a role or param whose name an expression would read as something else.
void checkDeclaredName(const syntax::Name& name, std::string_view what, Reporter& reporter);
void reportDefinedTwice(const syntax::Name& name, std::string_view what, Span first, Reporter& reporter);

/// The names that can be seen at a point of the text, and their numbers. Outside a scenario there are only the file's.
class NameScope {
 public:
  NameScope(FileNames& file, Reporter& reporter) : file_(file), reporter_(reporter) {}

  /// Declares its roles.
  void enter(const syntax::Scenario& scenario);
  void declareRole(const syntax::Name& name);
  /// Notes a label that is going to be defined.
  void expectLabel(const syntax::Name& name) { everyLabel_.insert(name.text); }

  FileNames& file() const { return file_; }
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
  std::vector<std::string> visibleLabels() const { return namesIn(visibleLabels_); }

 private:
  struct Visible {
    Label label;
    Span span;
  };

  void checkRoom(std::size_t used, const syntax::Name& name, std::string_view what);

  FileNames& file_;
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
