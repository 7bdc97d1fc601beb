#include <fmt/core.h>

#include <algorithm>

#include "language/wording.h"
#include "uml/import_fragments.h"

namespace termos::uml {
namespace {

std::string operatorOf(Element fragment) { return fragment.attribute("interactionOperator").as_string("seq"); }

Inexpressible excluded(const std::string& operation) {
  const Advice advice = adviceOnUml(operation);
  return Inexpressible(fmt::format("{}; {}", advice.message, advice.help));
}

}  // namespace

std::string FragmentReader::shownGuard(Element operand) const {
  try {
    return reading_.textOf(operand.child("guard"));
  } catch (const Inexpressible&) {
    return "?";
  }
}

bool FragmentReader::hasGuard(Element operand) const {
  const std::string guard = shownGuard(operand);
  return !guard.empty() && guard != "true";
}

/// A block is a weak sequence already, so such a fragment says no more than its contents.
bool FragmentReader::isPlainSequence(Element fragment) const {
  const auto operands = fragment.children("operand");
  return typeOf(fragment) == "CombinedFragment" && operatorOf(fragment) == "seq" &&
         !reading_.model.hasStereotype(fragment) &&
         std::none_of(operands.begin(), operands.end(), [&](Element operand) { return hasGuard(operand); });
}

bool FragmentReader::takesOver(Element fragment) {
  const std::string operation = operatorOf(fragment);
  if (operation == "alt") return !isChoiceByEvents(fragment);
  return operation == "par" || operation == "opt" || operation == "consider";
}

/// With no guards, any operand may happen.
bool FragmentReader::isChoiceByEvents(Element alt) {
  const auto operands = alt.children("operand");
  return reading_.model.applied("either", alt) ||
         std::all_of(operands.begin(), operands.end(), [&](Element operand) { return shownGuard(operand).empty(); });
}

FragmentReader::Line FragmentReader::combined(Element fragment, const Places& scope) {
  const Places places = placesOf(fragment, scope);
  Frame frame{fragment, overClause(places, scope)};
  for (const Element operand : fragment.children("operand")) {
    frame.operands.push_back(operand);
    frame.blocks.push_back(block(operand, places));
  }
  sawAssert_ = sawAssert_ || operatorOf(fragment) == "assert";
  try {
    std::string text = statementOf(frame);
    if (const Places drawn = lifelines_.covered(fragment); !drawn.empty() && drawn != places) {
      reading_.note(fragment, fmt::format("it is drawn over {}, but must cover {}", lifelines_.list(drawn),
                                          lifelines_.list(places)));
    }
    const bool hollow = std::ranges::all_of(frame.blocks, [](const Lines& lines) { return lines.empty(); });
    if (hollow && !reading_.model.hasStereotype(interaction_)) {
      reading_.note(fragment, "the model has nothing in it, whatever its frame surrounds in the picture");
    }
    return {.text = std::move(text)};
  } catch (const Inexpressible& why) {
    std::string draft = operatorOf(fragment);
    for (std::size_t i = 0; i < frame.blocks.size(); ++i) {
      const std::string guard = shownGuard(frame.operands[i]);
      draft += (guard.empty() ? " " : " (" + guard + ") ") + braced(frame.blocks[i]);
    }
    return {Line::Kind::Comment, reading_.leaveOut(fragment, why.what(), draft)};
  }
}

std::string FragmentReader::statementOf(const Frame& frame) {
  Model& model = reading_.model;
  const std::string operation = operatorOf(frame.element);
  if (frame.operands.empty()) throw Inexpressible("it has no operand");
  if (operation == "loop") return repeat(frame);
  if (operation == "opt" || (operation == "alt" && !isChoiceByEvents(frame.element))) {
    return guarded(frame, operation == "opt");
  }
  if (operation != "alt" && operation != "par" && operation != "seq" && operation != "consider" &&
      operation != "assert") {
    throw excluded(operation);
  }
  if (std::ranges::any_of(frame.operands, [&](Element operand) { return hasGuard(operand); })) {
    throw Inexpressible("its operands cannot have guards; put an 'opt' in them");
  }
  if (operation == "assert") return assertion(frame);
  if (operation == "consider") return consider(frame);
  if (operation == "par") return operandsOf(frame, "par" + frame.over, " and ");
  if (operation == "alt") {
    if (frame.operands.size() == 1) throw Inexpressible("it needs a guard, or a second operand");
    if (!model.applied("either", frame.element)) {
      reading_.note(frame.element, "it has no guards, so it is read as 'either': the first event picks the operand");
    }
    return operandsOf(frame, "either", " or ");
  }
  if (const Element tags = model.applied("within", frame.element)) {
    return fmt::format("within {} {}", asExpression(model.tag(tags, "deadline")), braced(onlyBlock(frame)));
  }
  if (model.applied("without", frame.element)) return without(frame);
  throw Inexpressible("a 'seq' can be «within» or «without», and nothing else");
}

const FragmentReader::Lines& FragmentReader::onlyBlock(const Frame& frame) {
  if (frame.blocks.size() != 1) throw Inexpressible("it must have one operand");
  return frame.blocks.front();
}

std::string FragmentReader::operandsOf(const Frame& frame, const std::string& head, const std::string& separator) {
  std::string text = head + " " + braced(frame.blocks.front());
  for (std::size_t i = 1; i < frame.blocks.size(); ++i) text += separator + braced(frame.blocks[i]);
  // The language wants two operands, and UML does not.
  return frame.blocks.size() == 1 ? text + separator + "{}" : text;
}

std::string FragmentReader::guarded(const Frame& frame, bool isOpt) {
  if (isOpt) onlyBlock(frame);
  std::string text;
  std::optional<std::size_t> otherwise;
  for (std::size_t i = 0; i < frame.operands.size(); ++i) {
    const std::string written = reading_.textOf(frame.operands[i].child("guard"));
    if (written.empty() && (isOpt || i + 1 < frame.operands.size())) {
      throw Inexpressible(fmt::format("operand {} needs a guard", i + 1));
    }
    const std::string guard = written.empty() ? "else" : asCondition(written);
    // People write the condition as the literal's name.
    const Element specification = frame.operands[i].child("guard").child("specification");
    if (typeOf(specification) == "LiteralBoolean" && !nameOf(specification).empty()) {
      reading_.note(specification, fmt::format("this guard is always {}, whatever its name", guard));
    }
    if (guard == "else" && otherwise) throw Inexpressible("it has two operands for 'else'");
    if (guard == "else") {
      otherwise = i;
    } else if (text.empty()) {
      text = fmt::format("{} ({}){} {}", isOpt ? "opt" : "alt", guard, frame.over, braced(frame.blocks[i]));
    } else {
      text += fmt::format(" else ({}) {}", guard, braced(frame.blocks[i]));
    }
  }
  if (text.empty()) throw Inexpressible("it has no guard but 'else'");
  return otherwise ? text + " else " + braced(frame.blocks[*otherwise]) : text;
}

std::string FragmentReader::consider(const Frame& frame) {
  std::string names;
  for (const Element named : reading_.model.targets(frame.element, "message")) {
    const Message* message = messages_.of(named);
    const std::string name = message != nullptr ? message->name : nameOf(named);
    if (name.empty()) throw Inexpressible("one of the messages that it considers has no name, or is not in this file");
    names += (names.empty() ? "" : ", ") + asWord(name);
  }
  if (names.empty()) throw Inexpressible("it names no message to consider");
  return fmt::format("consider {}{} {}", names, frame.over, braced(onlyBlock(frame)));
}

std::string FragmentReader::repeat(const Frame& frame) {
  const Element guard = frame.operands.front().child("guard");
  const Element most = guard.child("maxint");
  const bool bounded = guard.child("minint") && most && std::string_view(most.attribute("value").value()) != "*";
  const std::string count = bounded ? reading_.valueOf(most) : "0";
  if (count == "0" || reading_.valueOf(guard.child("minint")) != count || hasGuard(frame.operands.front())) {
    throw excluded("loop");
  }
  if (!reading_.model.hasStereotype(interaction_)) {
    reading_.note(frame.element, "this 'loop' has a fixed count, so it is read as 'repeat'");
  }
  return fmt::format("repeat {} {}", count, braced(onlyBlock(frame)));
}

std::string FragmentReader::without(const Frame& frame) {
  const std::string shape = "it must have two operands: the forbidden messages, and then the steps";
  if (frame.blocks.size() != 2) throw Inexpressible(shape);
  std::string comments;
  std::string events;
  for (const Line& line : frame.blocks.front()) {
    if (line.kind == Line::Kind::Other) throw Inexpressible(shape);
    if (line.kind == Line::Kind::Comment) comments += line.text;
    if (line.kind == Line::Kind::Event) events += (events.empty() ? "" : ",\n        ") + line.text;
  }
  if (events.empty()) throw Inexpressible(shape);
  return fmt::format("{}without {} {}", comments, events, braced(frame.blocks.back()));
}

std::string FragmentReader::assertion(const Frame& frame) {
  const Element tags = reading_.model.applied("assertion", frame.element);
  const std::string unless = trimmed(reading_.model.tag(tags, "unlessChange"));
  if (!unless.empty() && unless != "true" && unless != "false") throw Inexpressible("'unlessChange' is true or false");
  const std::string terms = reading_.clause(" within ", tags, "within") + (unless == "true" ? " unless change" : "");
  const Lines& lines = onlyBlock(frame);
  // All roles meet at the entry, so the roles of a lone check do not matter.
  if (terms.empty() && lines.size() == 1 && !lines.front().condition.empty())
    return "assert " + lines.front().condition;
  return fmt::format("assert{} {}", terms, braced(lines));
}

}  // namespace termos::uml
