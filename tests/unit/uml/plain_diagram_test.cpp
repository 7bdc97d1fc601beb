#include <doctest/doctest.h>

#include "models.h"
#include "support/files.h"
#include "support/scenario_text.h"

namespace termos::testing {
namespace {

std::string arrow(const std::string& name, const std::string& from, const std::string& to) {
  return sendOf(name, from) + receiveOf(name, to);
}

/// The statements of a diagram, which must pass the static checks.
std::string stepsOf(const uml::Imported& result) {
  loadScenarioText(result.text);
  const std::string text = replaced(flattened(result.text), "scenario drawn { roles a, b, c ", "");
  return text.substr(0, text.size() - 2);
}

std::string wholeStepsOf(const std::vector<std::string>& parts) {
  const uml::Imported result = imported(diagram(parts));
  CHECK(findingsOf(result, true) == "");
  return stepsOf(result);
}

TEST_CASE("messages and lost and found messages with no assert are a test purpose") {
  const uml::Imported result = imported(diagram({receiveOf("in", "a"), arrow("ask", "a", "b"), sendOf("out", "b"),
                                                 message("out", "s"), message("ask"), message("in", "r")}));
  CHECK(stepsOf(result) == "any -> a : in a -> b : ask b -> any : out assert true");
  CHECK(loadScenarioText(result.text).at(0).kind == ScenarioKind::Purpose);
  CHECK_CONTAINS(findingsOf(result, false), "model.uml:3: note: Interaction 'drawn': it has no assert");
  CHECK_CONTAINS(result.text, "# Interaction 'drawn': it has no assert, so it is a test purpose");
}

TEST_CASE("only the order along each lifeline counts") {
  CHECK(wholeStepsOf({receiveOf("p", "b"), sendOf("q", "b"), sendOf("p", "a"), receiveOf("q", "a"), message("p"),
                      message("q")}) == "a -> b : p b -> a : q assert true");
  CHECK(wholeStepsOf({sendOf("p", "a"), arrow("q", "c", "b"), receiveOf("p", "b"), message("p"), message("q")}) ==
        "c -> b : q a -> b : p assert true");
}

TEST_CASE("messages that cross keep their order and their peer") {
  CHECK(wholeStepsOf({sendOf("p", "a"), sendOf("q", "b"), receiveOf("p", "b"), receiveOf("q", "a"), message("p"),
                      message("q")}) ==
        R"(sent = a -> any : p where peer(sent) = "" or peer(sent) = b b -> a : q b receives sent assert true)");
}

TEST_CASE("a message that is received before it can be sent is named") {
  const uml::Imported result = imported(diagram(
      {receiveOf("p", "b"), sendOf("q", "b"), receiveOf("q", "a"), sendOf("p", "a"), message("p"), message("q")}));
  CHECK_CONTAINS(findingsOf(result, true), "Message 'p': by the order of the model's fragments");
  CHECK(stepsOf(result) == "b -> a : q assert true");
}

TEST_CASE("fragments keep their guards and their lifelines") {
  const std::string p = arrow("p", "a", "b");
  const std::string q = arrow("q", "b", "a");
  const auto steps = [](const std::string& fragment) {
    return replaced(replaced(wholeStepsOf({sendOf("m", "a"), fragment, message("m", "s"), message("p"), message("q")}),
                             "a -> any : m ", ""),
                    " assert true", "");
  };
  CHECK(steps(combined("alt", "a b", operand("[else]", p) + operand("[a.speed > 1]", q))) ==
        "alt (a.speed > 1) over a, b { b -> a : q } else { a -> b : p }");
  CHECK(steps(combined("opt", "a b c", operand("m.n = 1", p + q))) == "m = opt (m.n = 1) { a -> b : p b -> a : q }");
  CHECK(steps(combined("par", "a", operand("", p) + operand("", q))) ==
        "par over a, b { a -> b : p } and { b -> a : q }");
  CHECK(steps(combined("alt", "a b c", operand("", p) + operand("", q))) == "either { a -> b : p } or { b -> a : q }");
  CHECK(steps(combined("seq", "a b", operand("", p) + operand("", q))) == "a -> b : p b -> a : q");
  const std::string bounds = R"(<minint xmi:type="uml:LiteralInteger" value="3"/>
                                <maxint xmi:type="uml:LiteralInteger" value="3"/></guard>)";
  CHECK(steps(combined("loop", "a b c", replaced(operand("", p + q), "</guard>", bounds))) ==
        "repeat 3 { a -> b : p b -> a : q }");
}

TEST_CASE("state invariants are checks on their lifeline and may call a message by its name") {
  CHECK(wholeStepsOf({arrow("m1", "a", "b"), invariant("fast", "b", "{b.speed > 3}"),
                      combined("assert", "a b c", operand("", invariant("known", "a", "m1.members includes a"))),
                      message("m1")}) == "m1 = a -> b : m1 check b.speed > 3 over b assert m1.members includes a");
}

TEST_CASE("arguments are patterns") {
  const std::string arguments = R"(<argument xmi:type="uml:LiteralString" value="say &quot;hi&quot;"/>
      <argument xmi:type="uml:Expression" symbol=""/>
      <argument xmi:type="uml:LiteralInteger" name="hop count"/>
      <argument xmi:type="uml:LiteralBoolean" name="ok" value="true"/>)";
  const std::string signature = R"(<nestedClassifier xmi:type="uml:Signal" xmi:id="signal" name="Ask">
      <ownedAttribute name="text"/></nestedClassifier>)";
  CHECK(wholeStepsOf({arrow("p", "a", "b"), signature,
                      replaced(message("p", "sr", arguments), R"(name="p")", R"(signature="signal")")}) ==
        R"(a -> b : Ask(text = "say \"hi\"", "hop count" = 0, ok = true) assert true)");
}

TEST_CASE("names become names of the language and text stays text") {
  std::string model = diagram({arrow("p", "a", "b"), arrow("q", "b", "c"), message("p"), message("q"),
                               "<ownedComment><body>one&#13;assert false\n}</body></ownedComment>",
                               invariant("last", "a", "true # says who")});
  model = replaced(model, R"(name="a")", R"(name="2nd car: Véhicule")");
  model = replaced(replaced(model, R"(name="b")", R"(name="any")"), R"(name="c")", R"(name="any")");
  model = replaced(replaced(model, R"(name="p")", R"x(name="log in(user)")x"), R"(name="q")", R"(name="x&#10;}")");
  const uml::Imported result = imported(replaced(model, R"(name="drawn")", R"(name="my diagram")"));
  CHECK(flattened(result.text) == R"(scenario my_diagram { roles _2nd_car_Véhicule, any_2, any_3 )"
                                  R"(_2nd_car_Véhicule -> any_2 : "log in" any_2 -> any_3 : "x\n}" )"
                                  R"(check true over _2nd_car_Véhicule assert true })");
  CHECK_CONTAINS(findingsOf(result, false), "Lifeline 'any': it is called 'any_2'");
  CHECK_CONTAINS(findingsOf(result, false), "Message 'log in(user)': it is read as any 'log in'");
  CHECK(loadScenarioText(result.text).size() == 1);
}

TEST_CASE("each excluded fragment is named and its contents are kept as a comment") {
  for (const std::string operation : {"loop", "neg", "strict", "ignore", "break", "critical"}) {
    const uml::Imported result = imported(diagram({combined(operation, "a b", operand("", arrow("p", "a", "b"))),
                                                   arrow("q", "b", "a"), message("p"), message("q")}));
    CHECK_CONTAINS(findingsOf(result, true),
                   "model.uml:5: left out: CombinedFragment 'my " + operation + "': UML's '" + operation + "' is not");
    CHECK_CONTAINS(result.text, "#   a -> b : p\n");
    CHECK(stepsOf(result) == "b -> a : q assert true");
    CHECK(result.weakened.empty());
  }
}

TEST_CASE("all else that the language cannot say is named") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"(<fragment xmi:type="uml:InteractionUse" name="login" covered="a"/>)", "InteractionUse 'login'"},
      {R"(<fragment xmi:type="uml:Continuation" name="on" covered="a"/>)", "Continuation 'on'"},
      {R"(<fragment xmi:type="uml:DestructionOccurrenceSpecification" name="end" covered="a"/>)", "'end'"},
      {R"(<ownedRule xmi:type="uml:DurationConstraint" name="soon"/>)", "DurationConstraint 'soon'"},
      {R"(<ownedRule name="always"/>)", "Constraint 'always'"},
      {R"(<generalOrdering xmi:id="order"/>)", "unnamed GeneralOrdering order"},
      {invariant("blank", "a", ""), "StateInvariant 'blank': it has no condition"},
      {invariant("sly", "a", "true } scenario other {"), "StateInvariant 'sly'"},
      {combined("opt", "a", operand("if need be", "")), "'my opt': 'if need be' is not an expression"},
      {combined("opt", "a", operand("", "")), "'my opt': operand 1 needs a guard"},
      {combined("par", "a", operand("a.x > 1", "") + operand("", "")), "'my par': its operands cannot have guards"},
      {sendOf("gone", "a"), "gone-s: its message does not have it as an end"},
      {message("nowhere", ""), "Message 'nowhere'"},
      {sendOf("cut", "a") + message("cut"), "Message 'cut': its receiveEvent is not in the model"},
      {sendOf("p", "a") + replaced(message("p", "s"), R"(name="p")", ""), "unnamed Message p: it needs a name"},
      {sendOf("p", "a") + message("p", "s", R"(<argument xmi:type="uml:LiteralReal"/>)"), "argument 1 needs the name"},
  };
  for (const auto& each : cases) {
    const uml::Imported result = imported(diagram({each.first, combined("assert", "a b c", operand("", ""))}));
    CHECK_CONTAINS(findingsOf(result, true), each.second);
    CHECK_CONTAINS(result.text, each.second);
    CHECK(stepsOf(result) == "assert { }");
    CHECK(result.weakened == std::vector<std::string>{"drawn"});
  }
}

TEST_CASE("a guard that is only the name of a literal and an empty fragment get notes") {
  const uml::Imported result = imported(diagram({combined("opt", "a b c", R"(<operand><guard>
      <specification xmi:type="uml:LiteralBoolean" name="signed in"/></guard></operand>)")}));
  CHECK(stepsOf(result) == "opt (false) { } assert true");
  CHECK_CONTAINS(findingsOf(result, false), "LiteralBoolean 'signed in': this guard is always false");
  CHECK_CONTAINS(findingsOf(result, false), "'my opt': the model has nothing in it");
}

TEST_CASE("gates and executions get a note") {
  const uml::Imported result =
      imported(diagram({receiveOf("p", "a"), R"(<fragment xmi:type="uml:BehaviorExecutionSpecification" name="work"/>)",
                        R"(<formalGate xmi:id="p-s" name="in"/>)", message("p")}));
  CHECK(stepsOf(result) == "any -> a : p assert true");
  CHECK_CONTAINS(findingsOf(result, false), "its end at Gate 'in' is read as 'any'");
  CHECK_CONTAINS(findingsOf(result, false), "BehaviorExecutionSpecification 'work'");
  CHECK(findingsOf(result, true) == "");
}

}  // namespace
}  // namespace termos::testing
