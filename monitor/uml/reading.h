#pragma once

// What the readers of one model share.

#include <set>
#include <string>
#include <vector>

#include "uml/import.h"
#include "uml/model.h"
#include "uml/spelling.h"

namespace termos::uml {

/// "Message 'ask'", or its id if it has no name.
std::string describe(Element element);

/// Of an opaque expression, which may have one in each of several languages. Throws Inexpressible.
std::string bodyOf(Element expression);

class Reading {
 public:
  explicit Reading(const SourceFile& file) : model(file) {}

  void note(Element element, const std::string& text);
  /// Gives the comment that stands in its place, followed by what could be made of it.
  std::string leaveOut(Element element, const std::string& why, const std::string& draft = {});
  /// Reports the stereotypes on and in `scope` that have had no effect, and gives their comments.
  std::string leaveOutUnread(Element scope);
  std::size_t leftOutCount() const { return leftOut_; }

  /// The nearest name to the element's, with a note if it is another.
  std::string nameFor(Element element, const std::string& wanted, std::set<std::string>& taken);

  /// A value specification as an expression. Throws Inexpressible.
  std::string valueOf(Element specification) const;
  /// What a constraint says, which Papyrus often keeps as a string. Empty if it says nothing. Throws Inexpressible.
  std::string textOf(Element constraint) const;
  /// `prefix` and the expression in a tag, or nothing if that is not set. Throws Inexpressible.
  std::string clause(const std::string& prefix, Element application, const char* tag);

  Model model;
  std::vector<Finding> findings;

 private:
  std::size_t leftOut_ = 0;
};

/// Places among an interaction's lifelines.
using Places = std::set<std::size_t>;

/// The lifelines of one interaction, as roles.
class Lifelines {
 public:
  Lifelines(Element interaction, Reading& reading);

  const Elements& elements() const { return elements_; }
  const std::string& role(std::size_t place) const { return roles_[place]; }
  /// The lifeline's name in the model, which may not be fit for a role.
  const std::string& name(std::size_t place) const { return names_[place]; }
  /// "a, b"
  std::string list(const Places& places) const;

  Places all() const;
  /// The places of those elements that are lifelines of this interaction.
  Places placesOf(const Elements& lifelines) const;
  Places covered(Element fragment) const;

 private:
  const Model& model_;
  Elements elements_;
  std::vector<std::string> names_;
  std::vector<std::string> roles_;
  std::map<Element, std::size_t> places_;
  std::map<Element, Places> coveredBy_;  ///< The same relation, as the lifelines tell it.
};

}  // namespace termos::uml
