#include "uml/export_interaction.h"

#include <map>

#include "uml/spelling.h"

namespace termos::uml {
namespace {

class InteractionWriter {
 public:
  InteractionWriter(pugi::xml_node package, ModelWriter& writer) : writer_(writer), package_(package) {}

  void write(const syntax::Scenario& scenario) {
    interaction_ = writer_.add(package_, "packagedElement", "Interaction", scenario.name.text);
    const pugi::xml_node tags = writer_.apply("scenario", interaction_);
    if (!scenario.description.empty()) setValue(tags, "description", scenario.description);
    if (!scenario.configurations.empty()) setValue(tags, "initialConfiguration", scenario.configurations[0].name.text);
    if (scenario.oncePer) {
      for (const syntax::Name& variable : scenario.oncePer->variables) addValue(tags, "oncePer", "$" + variable.text);
      if (scenario.oncePer->period) setValue(tags, "onceFor", writer_.text(*scenario.oncePer->period));
    }
    if (scenario.tolerance) {
      setValue(tags, "tolerate", writer_.text(scenario.tolerance->share));
      for (const syntax::Expression& group : scenario.tolerance->per)
        addValue(tags, "toleratePer", writer_.text(group));
    }
    for (const syntax::Name& role : scenario.roles) {
      lifelines_[role.text] = writer_.add(interaction_, "lifeline", "Lifeline", role.text);
    }
    for (const syntax::Statement& statement : scenario.body) addStatement(statement, interaction_, scenario.roles);
  }

 private:
  using Kind = syntax::Statement::Kind;
  using Roles = std::vector<syntax::Name>;

  pugi::xml_node signal(const std::string& name) {
    pugi::xml_node& known = signals_[name];
    if (!known) known = writer_.add(package_, "packagedElement", "Signal", name);
    return known;
  }

  pugi::xml_node addMessage(const std::string& name) {
    const pugi::xml_node message = writer_.add(interaction_, "message", "Message", name);
    setValue(message, "messageSort", "asynchSignal");
    if (eventNameIn(name) != name) addReference(message, "signature", signal(name));
    return message;
  }

  void addEnd(pugi::xml_node message, const char* end, const syntax::Name& role, pugi::xml_node owner) {
    const pugi::xml_node occurrence = writer_.add(owner, "fragment", "MessageOccurrenceSpecification");
    addReference(occurrence, "covered", lifelines_.at(role.text));
    addReference(occurrence, "message", message);
    addReference(message, end, occurrence);
  }

  void addEvent(const syntax::Event& event, pugi::xml_node owner) {
    using Form = syntax::Event::Kind;
    const pugi::xml_node message = addMessage(event.name.text);
    for (const syntax::Pattern& pattern : event.patterns) {
      writer_.addExpression(message, "argument", writer_.text(pattern.value), pattern.name.text);
    }
    if (event.label || event.where) {
      const pugi::xml_node tags = writer_.apply("event", message);
      if (event.label) setValue(tags, "label", event.label->text);
      if (event.where) setValue(tags, "where", writer_.text(*event.where));
    }
    if (event.label) labelled_[event.label->text] = {message, event.name.text};
    addEnd(message, event.kind == Form::Receive ? "receiveEvent" : "sendEvent", event.role, owner);
    if (event.kind == Form::Action || event.kind == Form::Update) {
      const pugi::xml_node tags = writer_.apply(event.kind == Form::Action ? "action" : "update", message);
      if (event.key) setValue(tags, "key", writer_.text(*event.key));
      addEnd(message, "receiveEvent", event.role, owner);
    } else if (event.receivers.size() == 1) {
      addEnd(message, "receiveEvent", event.receivers[0], owner);
    } else if (event.receivers.size() > 1) {
      const std::string id = std::to_string(++broadcasts_);
      setValue(writer_.apply("broadcast", message), "id", id);
      for (const syntax::Name& receiver : event.receivers) {
        const pugi::xml_node found = addMessage(event.name.text);
        addEnd(found, "receiveEvent", receiver, owner);
        setValue(writer_.apply("broadcast", found), "id", id);
      }
    }
  }

  void addReceives(const syntax::Statement& statement, pugi::xml_node owner) {
    const auto& [send, name] = labelled_.at(statement.name.text);
    const pugi::xml_node found = addMessage(name);
    addEnd(found, "receiveEvent", statement.role, owner);
    addReference(writer_.apply("receives", found), "send", send);
  }

  /// UML puts an invariant on one lifeline. The stereotype says that it concerns them all.
  pugi::xml_node addInvariant(const char* stereotype, const std::string& text, pugi::xml_node owner,
                              const Roles& roles) {
    const pugi::xml_node invariant = writer_.add(owner, "fragment", "StateInvariant");
    addReference(invariant, "covered", lifelines_.at(roles.front().text));
    writer_.addExpression(writer_.add(invariant, "invariant", "Constraint"), "specification", text);
    return writer_.apply(stereotype, invariant);
  }

  pugi::xml_node addFrame(const std::string& operation, pugi::xml_node owner, const Roles& roles) {
    const pugi::xml_node fragment =
        writer_.add(owner, "fragment", operation == "consider" ? "ConsiderIgnoreFragment" : "CombinedFragment");
    setValue(fragment, "interactionOperator", operation);
    for (const syntax::Name& role : roles) addReference(fragment, "covered", lifelines_.at(role.text));
    return fragment;
  }

  pugi::xml_node addOperands(const syntax::Statement& statement, pugi::xml_node fragment, const Roles& roles) {
    for (std::size_t i = 0; i < statement.blocks.size(); ++i) {
      const pugi::xml_node operand = writer_.add(fragment, "operand", "InteractionOperand");
      addGuard(statement, i, operand);
      for (const syntax::Statement& each : statement.blocks[i]) addStatement(each, operand, roles);
    }
    return fragment;
  }

  void addGuard(const syntax::Statement& statement, std::size_t place, pugi::xml_node operand) {
    if (statement.kind != Kind::Alt && statement.kind != Kind::Opt && statement.kind != Kind::Repeat) return;
    const pugi::xml_node guard = writer_.add(operand, "guard", "InteractionConstraint");
    std::string text = "else";
    if (place < statement.expressions.size()) {
      text = writer_.text(statement.expressions[place]);
      if (text == "else") text = "(else)";  // A param called `else` must not be read back as UML's else.
    }
    writer_.addExpression(guard, "specification", statement.kind == Kind::Repeat ? "true" : text);
    if (statement.kind != Kind::Repeat) return;
    for (const char* bound : {"minint", "maxint"}) writer_.addExpression(guard, bound, text);
  }

  void addAssert(const syntax::Statement& statement, pugi::xml_node owner, const Roles& roles) {
    const pugi::xml_node fragment = addOperands(statement, addFrame("assert", owner, roles), roles);
    if (statement.blocks.empty()) {
      addInvariant("check", writer_.text(statement.expressions[0]),
                   writer_.add(fragment, "operand", "InteractionOperand"), roles);
    } else if (statement.unlessChange || !statement.expressions.empty()) {
      const pugi::xml_node tags = writer_.apply("assertion", fragment);
      if (!statement.expressions.empty()) setValue(tags, "within", writer_.text(statement.expressions[0]));
      if (statement.unlessChange) setValue(tags, "unlessChange", "true");
    }
  }

  void addStatement(const syntax::Statement& statement, pugi::xml_node owner, const Roles& enclosing) {
    const Roles& roles = statement.over.empty() ? enclosing : statement.over;
    const std::string expression = statement.expressions.empty() ? "" : writer_.text(statement.expressions[0]);
    const auto addFragment = [&](const char* operation) {
      return addOperands(statement, addFrame(operation, owner, roles), roles);
    };
    switch (statement.kind) {
      case Kind::Event:
        addEvent(statement.events[0], owner);
        break;
      case Kind::Receives:
        addReceives(statement, owner);
        break;
      case Kind::Change: {
        const pugi::xml_node tags = addInvariant("change", "CHANGE(" + statement.name.text + ")", owner, roles);
        if (!expression.empty()) setValue(tags, "gap", expression);
        break;
      }
      case Kind::Check: {
        const pugi::xml_node tags = addInvariant("check", expression, owner, roles);
        for (const syntax::Name& role : statement.over) addReference(tags, "over", lifelines_.at(role.text));
        break;
      }
      case Kind::Await:
        addInvariant("await", expression, owner, roles);
        break;
      case Kind::Wait:
        addInvariant("wait", expression, owner, roles);
        break;
      case Kind::Let:
        setValue(addInvariant("let", expression, owner, roles), "variable", "$" + statement.name.text);
        break;
      case Kind::Par:
        addFragment("par");
        break;
      case Kind::Alt:
        addFragment("alt");
        break;
      case Kind::Opt:
        addFragment("opt");
        break;
      case Kind::Repeat:
        addFragment("loop");
        break;
      case Kind::Either:
        writer_.apply("either", addFragment("alt"));
        break;
      case Kind::Within:
        setValue(writer_.apply("within", addFragment("seq")), "deadline", expression);
        break;
      case Kind::Consider: {
        const pugi::xml_node fragment = addFragment("consider");
        for (const syntax::Name& name : statement.names) addReference(fragment, "message", signal(name.text));
        break;
      }
      case Kind::Without: {
        const pugi::xml_node fragment = addFrame("seq", owner, roles);
        const pugi::xml_node forbidden = writer_.add(fragment, "operand", "InteractionOperand", "forbidden");
        for (const syntax::Event& event : statement.events) addEvent(event, forbidden);
        writer_.apply("without", addOperands(statement, fragment, roles));
        break;
      }
      case Kind::Assert:
        addAssert(statement, owner, roles);
        break;
    }
  }

  ModelWriter& writer_;
  pugi::xml_node package_;
  pugi::xml_node interaction_;
  std::map<std::string, pugi::xml_node> lifelines_;
  std::map<std::string, pugi::xml_node> signals_;
  /// The message and its name. A label that is local may come again, and then the latest is the one in scope.
  std::map<std::string, std::pair<pugi::xml_node, std::string>> labelled_;
  int broadcasts_ = 0;
};

}  // namespace

void exportInteraction(const syntax::Scenario& scenario, pugi::xml_node package, ModelWriter& writer) {
  InteractionWriter(package, writer).write(scenario);
}

}  // namespace termos::uml
