#include "uml/import_messages.h"

#include <fmt/core.h>

#include <algorithm>

namespace termos::uml {
namespace {

/// The fields that a signature gives to arguments with no name of their own.
std::vector<std::string> fieldsOf(Element signature, bool reply) {
  std::vector<std::string> fields;
  for (const Element attribute : signature.children("ownedAttribute")) fields.push_back(nameOf(attribute));
  for (const Element parameter : signature.children("ownedParameter")) {
    const std::string direction = parameter.attribute("direction").as_string("in");
    if (direction == "inout" || (direction == "in") != reply) fields.push_back(nameOf(parameter));
  }
  return fields;
}

/// Whether the argument is UML's "-", which stands for any value.
bool isWildcard(Element argument) {
  return typeOf(argument) == "Expression" && !argument.child("operand") && *argument.attribute("symbol").value() == 0;
}

}  // namespace

Messages::Messages(Element interaction, const Lifelines& lifelines, Reading& reading)
    : lifelines_(lifelines), reading_(reading) {
  for (const std::size_t place : lifelines.all()) names_.insert(lifelines.role(place));
  for (const Element element : interaction.children("message")) {
    Message& message = messages_[element];
    message.element = element;
    inOrder_.push_back(&message);
    try {
      read(message);
    } catch (const Inexpressible& why) {
      message.fault = why.what();
    }
  }
  pairEnds();
  if (!reading.model.hasStereotype(interaction)) labelByName(interaction);
}

void Messages::read(Message& message) {
  Model& model = reading_.model;
  const Element tags = model.applied("event", message.element);
  const std::string label = trimmed(model.tag(tags, "label"));
  const std::string where = trimmed(model.tag(tags, "where"));
  const Element update = model.applied("update", message.element);
  const std::string key = trimmed(model.tag(update, "key"));
  message.update = !update.empty();
  message.action = message.update || !model.applied("action", message.element).empty();
  message.sendEnd = readEnd(message, "sendEvent", message.sender);
  message.receiveEnd = readEnd(message, "receiveEvent", message.receiver);
  if (message.fault) return;
  if (!message.sendEnd && !message.receiveEnd) throw Inexpressible("neither of its ends is on a lifeline");
  readName(message);
  if (!label.empty()) message.label = *names_.insert(asName(label)).first;
  if (!where.empty()) message.where = asCondition(where);
  message.patterns = (key.empty() ? "" : "[" + asExpression(key) + "]") + readPatterns(message.element);

  const bool toItself = message.sendEnd && message.receiveEnd && message.sender == message.receiver;
  if (message.action && !toItself) {
    throw Inexpressible(
        fmt::format("an «{}» is a message from a lifeline to itself", message.update ? "update" : "action"));
  }
  if (toItself && !message.action && !model.hasStereotype(message.element.parent())) {
    reading_.note(message.element, "it is read as a send and a receive; apply «action» if it is something a node does");
  }
  const std::string sort = message.element.attribute("messageSort").value();
  if (sort == "createMessage" || sort == "deleteMessage") {
    reading_.note(message.element, "it is read as a plain message; nodes come and go by 'absent' in configurations");
  }
}

Element Messages::readEnd(Message& message, const char* feature, std::size_t& place) {
  const Elements ends = reading_.model.targets(message.element, feature);
  if (ends.empty()) return {};
  const Element end = ends.front();
  if (typeOf(end) == "Gate" && end.parent() == message.element.parent()) {
    reading_.note(message.element, fmt::format("its end at {} is read as 'any'", describe(end)));
    return {};
  }
  const Places places = end ? lifelines_.covered(end) : Places();
  if (typeOf(end) == "Gate") {
    message.fault = fmt::format("it ends at {} of a fragment; draw it from lifeline to lifeline", describe(end));
  } else if (places.size() != 1) {
    message.fault = fmt::format("its {} is not in the model, or not on one lifeline", feature);
  } else if (!byEnd_.emplace(end, &message).second) {
    message.fault = fmt::format("its {} is another end too", feature);
  } else {
    place = *places.begin();
    return end;
  }
  return {};
}

void Messages::readName(Message& message) {
  const std::string own = nameOf(message.element);
  const std::string signature = nameOf(reading_.model.target(message.element, "signature"));
  message.name = own == signature || trimmed(own).empty() ? signature : eventNameIn(own);
  if (message.name.empty()) throw Inexpressible("it needs a name, by which to find its events in a trace");
  if (message.name == signature) return;
  if (!signature.empty()) {
    reading_.note(message.element, fmt::format("its events go by its own name, not its signature's '{}'", signature));
  }
  if (message.name != trimmed(own) && !trimmed(own).ends_with("()")) {
    reading_.note(message.element, fmt::format("it is read as any '{}': only arguments ask for fields, and what its "
                                               "name has in parentheses does not",
                                               message.name));
  }
}

std::string Messages::readPatterns(Element message) const {
  const bool reply = std::string_view(message.attribute("messageSort").value()) == "reply";
  const std::vector<std::string> fields = fieldsOf(reading_.model.target(message, "signature"), reply);
  std::string patterns;
  std::size_t count = 0;
  for (const Element argument : message.children("argument")) {
    ++count;
    if (isWildcard(argument)) continue;
    std::string field = nameOf(argument);
    if (field.empty() && count <= fields.size()) field = fields[count - 1];
    if (field.empty()) throw Inexpressible(fmt::format("argument {} needs the name of the field that it is", count));
    // A reply wraps each value, along with what it is assigned to.
    const bool wrapped = reply && typeOf(argument) == "Expression";
    patterns += fmt::format("{}{} = {}", patterns.empty() ? "(" : ", ", asWord(field),
                            reading_.valueOf(wrapped ? argument.child("operand") : argument));
  }
  return patterns.empty() ? "" : patterns + ")";
}

void Messages::pairEnds() {
  Model& model = reading_.model;
  const auto broadcastId = [&](const Message& message) -> std::optional<std::string> {
    const Element tags = model.applied("broadcast", message.element);
    if (!tags) return std::nullopt;
    const std::string id = trimmed(model.tag(tags, "id"));
    return id.empty() ? "0" : id;  // Eclipse does not write the default.
  };
  std::map<std::string, Message*> broadcasts;
  for (Message* message : inOrder_) {
    if (!message->sendEnd || message->action) continue;
    if (message->receiveEnd) {
      message->source = message;
      message->addressees.push_back(message);
    } else if (const std::optional<std::string> id = broadcastId(*message)) {
      message->broadcast = true;
      if (!broadcasts.emplace(*id, message).second) message->fault = "another «broadcast» is sent with the id " + *id;
    }
  }
  for (Message* message : inOrder_) {
    if (message->sendEnd || !message->receiveEnd) continue;
    if (const std::optional<std::string> id = broadcastId(*message)) {
      join(*message, broadcasts[*id], "no lost message is a «broadcast» with its id, " + *id);
      if (!message->fault) message->source->addressees.push_back(message);
    } else if (const Element tags = model.applied("receives", message->element)) {
      const Elements sends = model.tagTargets(tags, "send");
      join(*message, sends.empty() ? nullptr : of(sends.front()), "the tag 'send' must name a message sent here");
      if (!message->fault) message->source->heardLater = true;
    }
  }
}

void Messages::join(Message& heard, Message* send, const std::string& missing) {
  if (heard.fault) return;
  if (send == nullptr || !send->sendEnd || send->action) {
    heard.fault = missing;
  } else if (send->fault) {
    heard.fault = "its send is left out";
  } else if (send->name != heard.name) {
    heard.fault = fmt::format("its send has another name, '{}'", send->name);
  } else if (!heard.label.empty() || !heard.where.empty() ||
             (!heard.patterns.empty() && heard.patterns != send->patterns)) {
    heard.fault = "labels, arguments and 'where' belong on its send";
  } else {
    heard.source = send;
  }
}

/// Original TERMOS conditions call a message by its name, as in `m1.members`.
void Messages::labelByName(Element interaction) {
  std::set<std::string> wanted;
  for (const Element element : subtreeOf(interaction)) {
    try {
      wanted.merge(labelsIn(reading_.textOf(element)));
    } catch (const Inexpressible&) {
      // The fault is reported when the element itself is read.
    }
  }
  std::map<std::string, std::vector<Message*>> named;
  for (Message* message : inOrder_) {
    if (message->sendEnd || message->source == nullptr) named[message->name].push_back(message);
  }
  for (const std::string& name : wanted) {
    const std::vector<Message*>& bearers = named[name];
    if (bearers.size() == 1 && bearers[0]->label.empty() && names_.insert(name).second) bearers[0]->label = name;
  }
}

Message* Messages::at(Element occurrence) const {
  const auto known = byEnd_.find(occurrence);
  return known != byEnd_.end() ? known->second : nullptr;
}

Message* Messages::of(Element element) {
  const auto known = messages_.find(element);
  return known != messages_.end() ? &known->second : nullptr;
}

std::string Messages::writeFirst(Message& message, const std::vector<Message*>& together) {
  message.written = true;
  const bool later = together.size() < message.addressees.size();
  const bool openEnded = together.empty() && (later || message.broadcast);
  if (message.label.empty() && (later || openEnded || message.heardLater)) message.label = freshName("sent", names_);

  std::string receivers;
  for (Message* each : together) {
    each->written = true;
    receivers += (receivers.empty() ? "" : ", ") + lifelines_.role(each->receiver);
  }
  std::string text = message.label.empty() ? "" : message.label + " = ";
  if (message.action) {
    text += lifelines_.role(message.sender) + (message.update ? " updates " : " does ");
  } else if (message.sendEnd) {
    text += fmt::format("{} -> {} : ", lifelines_.role(message.sender), receivers.empty() ? "any" : receivers);
  } else {
    text += fmt::format("any -> {} : ", lifelines_.role(message.receiver));
  }
  text += asWord(message.name) + message.patterns;
  if (!openEnded) return message.where.empty() ? text : text + " where " + message.where;

  // `any` takes a send to any peer, so what the arrow asks of the peer is spelt out.
  std::string peer = fmt::format("peer({}) = \"\"", message.label);
  if (!message.broadcast) peer += fmt::format(" or peer({}) = {}", message.label, lifelines_.role(message.receiver));
  return text + " where " + (message.where.empty() ? peer : fmt::format("({}) and ({})", peer, message.where));
}

std::string Messages::writeReceive(Message& message) {
  message.written = true;
  return fmt::format("{} receives {}", lifelines_.role(message.receiver), message.source->label);
}

std::string Messages::leaveOut(Message& message, const std::string& why) {
  message.written = true;
  message.fault = why;
  return reading_.leaveOut(message.element, why);
}

std::string Messages::leaveOutUnwritten() {
  std::string comments;
  for (Message* message : inOrder_) {
    if (!message->written) comments += leaveOut(*message, message->fault.value_or("it is not among the fragments"));
  }
  return comments;
}

}  // namespace termos::uml
