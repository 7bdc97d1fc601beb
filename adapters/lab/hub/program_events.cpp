#include "lab/hub/program_events.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "io/input.h"
#include "traces/json_line.h"
#include "traces/mapping/event_maker.h"
#include "traces/mapping/readers.h"
#include "traces/mapping/renaming.h"

namespace termos::lab {
namespace {

void checkIsProgramsOwn(EventKind kind, std::string_view name) {
  if (kind != EventKind::Node && !isStepEvent(kind) && !changesRow(kind)) {
    throw Error("a program's event is node, send, receive, action, put or erase; the lab says where nodes are");
  }
  if (changesRow(kind) && name == kLinkTable) throw Error("the table \"link\" is built in");
}

class JsonEvents final : public ProgramEvents {
 public:
  JsonEvents(NodeId node, Timeline& timeline) : node_(node), timeline_(timeline) {}

  void take(std::string_view text, bool isError) override {
    text = trimmed(text);
    if (isError || !text.starts_with('{')) return;
    padded_.assign(text).append(Input::kPadding, ' ');
    const JsonLine& line = parser_.parse({padded_.data(), text.size()});
    const JsonLine::Entries& entries = line.entries;
    const std::optional<EventKind> kind = eventKindNamed(formatNodeId(entries.event.value));
    if (kind == EventKind::Tick) return;
    const std::string name = entries.name.value.isMissing() ? "" : formatNodeId(entries.name.value);
    checkIsProgramsOwn(kind.value_or(EventKind::Tick), name);

    Event event{.kind = *kind, .node = node_};
    if (kind != EventKind::Node) {
      if (name.empty()) throw Error("\"name\" is missing");
      event.name = timeline_.symbols().internName(name);
      event.id = (changesRow(*kind) ? entries.key : entries.id).value.copyTo(timeline_.arena());
    }
    if (changesRow(*kind) && (event.id.isMissing() || event.id.kind() == Value::Kind::Set)) {
      throw Error("\"key\" must be text, a number, true or false");
    }
    if (isStepEvent(*kind) && !entries.peer.text.empty()) event.peer = peerIn(entries.peer.value);
    if (kind != EventKind::Erase) event.fields = fieldsIn(kind == EventKind::Node ? line.attrs : line.fields);
    timeline_.add(event);
  }

 private:
  NodeId peerIn(Value id) {
    if (id.kind() != Value::Kind::Integer && id.kind() != Value::Kind::Text)
      throw Error("\"peer\" must be a node's id");
    return timeline_.symbols().internNode(id);
  }

  std::span<const Field> fieldsIn(const JsonLine::Object& object) {
    if (!object.other.empty()) throw Error(R"("fields" and "attrs" must be objects)");
    std::vector<NamedValue> fields;
    for (const JsonLine::Member& member : object.members) {
      std::erase_if(fields, [&](const NamedValue& earlier) { return earlier.first == member.name; });
      fields.emplace_back(member.name, member.value);
    }
    return timeline_.copy(fields);
  }

  NodeId node_;
  Timeline& timeline_;
  JsonLineParser parser_;
  std::string padded_;
};

class MappedEvents final : public ProgramEvents {
 public:
  MappedEvents(const Mapping& mapping, NodeId node, Timeline& timeline)
      : mapping_(mapping),
        node_(node),
        id_(formatNodeId(timeline.symbols().node(node))),
        timeline_(timeline),
        sorter_(mapping),
        maker_(mapping, timeline.symbols(), {}, ' '),
        renamer_(mapping, timeline.symbols()) {}

  void take(std::string_view line, bool /*isError*/) override {
    const std::string number = std::to_string(++lines_);
    std::string plain;
    Texts record(mapping_.inputs.size());
    record[kTextInput] = withoutTerminalCodes(trimmed(line), plain);
    record[kLineInput] = number;
    record[kFileInput] = id_;
    if (record[kTextInput].empty() || !splitLogLine(mapping_, record)) return;
    sorter_.take(record, {lines_});
    Batch batch;
    for (const PlacedEvent& placed : maker_.make(sorter_.taken(), timeline_.arena()))
      batch.events.push_back(placed.event);
    sorter_.forgetTaken();
    renamer_.apply(batch);
    for (const std::shared_ptr<const void>& storage : batch.storage) timeline_.keep(storage);
    for (Event& event : batch.events) {
      if (event.kind == EventKind::Tick) continue;
      checkIsProgramsOwn(event.kind, changesRow(event.kind) ? timeline_.symbols().name(event.name) : "");
      event.node = node_;
      timeline_.add(event);
    }
  }

 private:
  const Mapping& mapping_;
  NodeId node_;
  std::string id_;
  Timeline& timeline_;
  RecordSorter sorter_;
  EventMaker maker_;
  Renamer renamer_;
  std::size_t lines_ = 0;
};

}  // namespace

std::unique_ptr<ProgramEvents> programEvents(const Program& program, NodeId node, Timeline& timeline) {
  if (program.printsEvents) return std::make_unique<JsonEvents>(node, timeline);
  if (program.mapping) return std::make_unique<MappedEvents>(*program.mapping, node, timeline);
  return nullptr;
}

}  // namespace termos::lab
