#include <fmt/format.h>

#include <deque>

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/pump.h"
#include "cli/trace_input.h"
#include "core/error.h"
#include "termos/client.h"

namespace termos {
namespace {

struct PublishOptions {
  TraceInput trace{.paths = {""}};
  client::Options client;  ///< What is empty here comes from the environment.
  std::optional<double> timeout;
};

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
    if (isStepEvent(event.kind)) place(out_.id, event.id);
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

client::Options clientOptionsFor(const PublishOptions& options) {
  const client::Options& given = options.client;
  client::Options all = client::Options::fromEnvironment(
      given.name.empty() ? traceNames(options.trace).front() : given.name, given.siblings);
  if (!given.endpoint.empty()) all.endpoint = given.endpoint;
  if (all.endpoint.empty()) all.endpoint = client::kDefaultEndpoint;
  if (!given.keyFile.empty()) all.keyFile = given.keyFile;
  if (!given.monitorKeyFile.empty()) all.monitorKeyFile = given.monitorKeyFile;
  if (options.timeout) {
    all.joinTimeout = all.resumeTimeout =
        std::chrono::ceil<std::chrono::milliseconds>(client::seconds(std::min(*options.timeout, 1e9)));
  }
  all.onLoss = client::OnLoss::Stop;
  all.interrupted = interrupted;
  return all;
}

Ending send(EventSource& trace, const Symbols& symbols, Client& client) {
  Publisher publisher(client, symbols);
  try {
    Ending ending = pump(trace, [&](const Batch& batch) { publisher.publish(batch); });
    // Whatever casts doubt on the trace casts it on the monitor's result too.
    if (ending.cutOff || !trace.ending().doubts.empty()) client.abandon(fmt::to_string(fmt::join(ending.doubts, "; ")));
    client.end();
    return ending;
  } catch (const Error& error) {
    client.abandon(error.what());
    throw;
  }
}

ExitStatus publish(const PublishOptions& options) {
  Symbols symbols;
  const std::unique_ptr<EventSource> trace = openTraces(options.trace, symbols);
  try {
    Client client(clientOptionsFor(options));
    return reportEnding(send(*trace, symbols, client));
  } catch (const client::Error& error) {
    if (interrupted()) return reportEnding({.doubts = {"the run was interrupted"}});
    throw Error(error.what());
  }
}

}  // namespace

Command publishCommand() {
  const auto options = std::make_shared<PublishOptions>();
  client::Options& client = options->client;
  Command command{
      .name = "publish",
      .summary = "Send a trace to a monitor, as a live source",
      .details = R"(It exits once the monitor has everything. Verdicts are the monitor's business, not this command's.

Examples:
  termos publish run.jsonl --speed 10
  ./my-sim | termos publish - --name my-sim --to tcp://127.0.0.1:6000)",
      .options =
          {
              {"FILE", &options->trace.paths.front(), "A recording or a trace; - is standard input", "", true},
              {"--to", &client.endpoint, "The monitor; else TERMOS_ENDPOINT, or tcp://127.0.0.1:5757", "ENDPOINT"},
              {"--name", &client.name, "This source's name; else the file's", "SOURCE"},
              {"--sibling", &client.siblings, "A source that the monitor must also wait for", "SOURCE"},
              speedOption(options->trace),
              {"--timeout", &options->timeout, "Wait this long for a monitor to appear (30) or come back (10)",
               "SECONDS"},
              {"--key", &client.keyFile, "This source's secret key; else TERMOS_KEY", "FILE"},
              {"--monitor-key", &client.monitorKeyFile, "The monitor's public key; else TERMOS_MONITOR_KEY", "FILE"},
          },
      .run = [options] { return publish(*options); }};
  command.add(traceOptions(options->trace));
  return command;
}

}  // namespace termos
