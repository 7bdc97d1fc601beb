#include "session/publisher.h"

#include <fmt/format.h>

#include <deque>

#include "core/error.h"
#include "report/wording.h"

namespace termos {
namespace {

/// Passes events to the client library, as a simulator would.
class Publisher {
 public:
  Publisher(Client& client, const Symbols& symbols) : client_(client), symbols_(symbols) {}

  void publish(const Batch& batch) {
    for (const Event& event : batch.events) publish(event);
    client_.promise(client::Time(batch.promise));
  }

 private:
  // Values are made in place: copying one that was just put together stalls the processor.
  void publish(const Event& event) {
    if (!sets_.empty()) sets_.clear();
    if (fields_.size() < event.fields.size()) fields_.resize(event.fields.size());
    for (std::size_t i = 0; i < event.fields.size(); ++i) {
      fields_[i].name = symbols_.name(event.fields[i].name);
      place(fields_[i].value, event.fields[i].value);
    }
    out_.time = client::Time(event.time);
    out_.kind = static_cast<client::EventKind>(event.kind);
    place(out_.node, idOf(event.node));
    place(out_.peer, idOf(event.peer));
    out_.name = event.name != NameId::None ? symbols_.name(event.name) : std::string_view();
    out_.fields = {fields_.data(), event.fields.size()};
    if (event.kind != EventKind::Position) place(out_.id, event.id);
    if (event.kind == EventKind::Position) out_.position = {event.position.x, event.position.y, event.position.z};
    client_.publish(out_);
  }

  Value idOf(NodeId node) const { return node == NodeId::None ? Value() : symbols_.node(node); }
  void place(client::Value& where, Value value) { new (&where) client::Value(convert(value)); }

  client::Value convert(Value value) {
    switch (value.kind()) {
      case Value::Kind::Missing:
      case Value::Kind::Duration:  // No event holds one.
        return {};
      case Value::Kind::Boolean:
        return value.asBoolean();
      case Value::Kind::Integer:
        return value.asInteger();
      case Value::Kind::Real:
        return value.asReal();
      case Value::Kind::Text:
        return value.asText();
      case Value::Kind::Set:
        break;
    }
    std::vector<client::Value>& members = sets_.emplace_back();
    for (const Value& member : value.asSet()) members.push_back(convert(member));
    return members;
  }

  Client& client_;
  const Symbols& symbols_;
  client::Event out_;
  std::vector<client::Field> fields_;
  std::deque<std::vector<client::Value>> sets_;
};

Ending send(EventSource& trace, const Symbols& symbols, Client& client, const Interrupted& interrupted) {
  Publisher publisher(client, symbols);
  try {
    Ending ending = pump(trace, interrupted, [&](const Batch& batch) { publisher.publish(batch); });
    // Whatever casts doubt on the trace casts it on the monitor's result too.
    if (ending.cutOff || !trace.ending().doubts.empty()) {
      client.abandon(fmt::to_string(fmt::join(textsOf(Remarks(ending).doubts), "; ")));
    }
    client.end();
    return ending;
  } catch (const Error& error) {
    client.abandon(error.what());
    throw;
  }
}

}  // namespace

Ending publish(EventSource& trace, const Symbols& symbols, client::Options options, const Interrupted& interrupted) {
  options.onLoss = client::OnLoss::Stop;
  options.interrupted = interrupted;
  try {
    Client client(options);
    return send(trace, symbols, client, interrupted);
  } catch (const client::Error& error) {
    if (interrupted()) return {.doubts = {remark::RunInterrupted()}};
    throw Error(error.what());
  }
}

}  // namespace termos
