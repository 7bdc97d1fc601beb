#pragma once

#include <string>
#include <vector>

#include "uml/import_configurations.h"
#include "uml/import_messages.h"

namespace termos::uml {

/// Turns the fragments of one interaction into statements.
class FragmentReader {
 public:
  /// Keeps the references.
  FragmentReader(Element interaction, const Lifelines& lifelines, Configurations& configurations, Reading& reading);

  /// Whole lines.
  std::string read();
  bool sawAssert() const { return sawAssert_; }

 private:
  struct Line {
    enum class Kind : std::uint8_t { Comment, Event, Other };

    Kind kind = Kind::Other;
    std::string text;
    std::string condition;  ///< Of a `check`.
  };
  using Lines = std::vector<Line>;

  struct Frame {
    Element element;
    std::string over;  ///< " over a, b", or nothing.
    Elements operands;
    std::vector<Lines> blocks;
  };

  static std::string joined(const Lines& lines);
  static std::string braced(const Lines& lines);

  // import_fragments.cpp: the order of a block, events and invariants.
  Lines block(Element owner, const Places& scope);
  void gather(Element owner, Elements& steps, Lines& comments);
  Places placesOf(Element step, const Places& scope);
  Places placesUsedIn(Element fragment);
  void addOccurrence(Element occurrence, const std::vector<Message*>& together, Lines& lines);
  Line invariant(Element element, const Places& scope);
  std::string overClause(const Places& places, const Places& scope) const;

  // import_operators.cpp: combined fragments. Those that take a Frame throw Inexpressible.
  Line combined(Element fragment, const Places& scope);
  std::string statementOf(const Frame& frame);
  std::string guarded(const Frame& frame, bool isOpt);
  static std::string operandsOf(const Frame& frame, const std::string& head, const std::string& separator);
  std::string consider(const Frame& frame);
  std::string repeat(const Frame& frame);
  static std::string without(const Frame& frame);
  std::string assertion(const Frame& frame);
  static const Lines& onlyBlock(const Frame& frame);
  std::string shownGuard(Element operand) const;
  bool hasGuard(Element operand) const;
  bool isPlainSequence(Element fragment) const;
  bool takesOver(Element fragment);
  bool isChoiceByEvents(Element alt);

  Element interaction_;
  const Lifelines& lifelines_;
  Configurations& configurations_;
  Reading& reading_;
  Messages messages_;
  bool sawAssert_ = false;
};

}  // namespace termos::uml
