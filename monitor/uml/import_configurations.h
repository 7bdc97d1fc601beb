#pragma once

#include <map>
#include <set>
#include <string>

#include "uml/reading.h"

namespace termos::uml {

/// The configurations of one interaction, in the order of their first use.
class Configurations {
 public:
  /// Keeps the references.
  Configurations(Element interaction, const Lifelines& lifelines, Reading& reading)
      : interaction_(interaction), lifelines_(lifelines), reading_(reading) {}

  /// Reads the «configuration» of this name in the nearest package around the interaction that has one, and gives its
  /// name in the text. Throws Inexpressible.
  std::string useFirst(const std::string& name);
  /// The same, for a change.
  std::string use(const std::string& name);

  /// Their `config`s, as whole lines.
  const std::string& text() const { return text_; }

 private:
  Element find(const std::string& name);

  Element interaction_;
  const Lifelines& lifelines_;
  Reading& reading_;
  std::map<Element, std::string> names_;
  std::set<std::string> taken_;
  std::string text_;
};

}  // namespace termos::uml
