#include "recording/run_message.h"

#include <recording_generated.h>

#include "recording/mcap.h"
#include "wire/verifier.h"

namespace termos {
namespace {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

auto encode(FlatBufferBuilder& out, const std::vector<NamedText>& texts) {
  std::vector<Offset<wire::NamedText>> entries;
  for (const NamedText& entry : texts) {
    const auto name = out.CreateString(entry.name);
    entries.push_back(wire::CreateNamedText(out, name, out.CreateString(entry.text)));
  }
  return out.CreateVector(entries);
}

Offset<flatbuffers::Vector<Offset<wire::Use>>> encode(FlatBufferBuilder& out, const std::vector<RecordedUse>& uses) {
  if (uses.empty()) return {};
  std::vector<Offset<wire::Use>> entries;
  for (const RecordedUse& use : uses) {
    const auto user = out.CreateString(use.user);
    const auto written = out.CreateString(use.written);
    const auto name = out.CreateString(use.file.name);
    entries.push_back(wire::CreateUse(out, user, written, name, out.CreateString(use.file.text)));
  }
  return out.CreateVector(entries);
}

Offset<wire::Setup> encodeSetup(FlatBufferBuilder& out, const RunMessage& message, const RunSetup& setup) {
  const auto writer = out.CreateString(message.writer.empty() ? TERMOS_WRITER : message.writer);
  const auto scenarios = encode(out, setup.scenarios);
  const auto parameters = encode(out, setup.parameters);
  const auto options = encode(out, setup.options);
  const auto command = out.CreateVectorOfStrings(setup.command);
  const auto used = encode(out, setup.used);
  return wire::CreateSetup(out, message.formatVersion, writer, scenarios, parameters, options, command, used);
}

auto encode(FlatBufferBuilder& out, const std::vector<remark::Worded>& remarks, std::string remark::Worded::*part) {
  std::vector<std::string> parts;
  parts.reserve(remarks.size());
  for (const remark::Worded& remark : remarks) parts.push_back(remark.*part);
  return out.CreateVectorOfStrings(parts);
}

Offset<wire::Result> encodeResult(FlatBufferBuilder& out, const RunResult& result) {
  const WordedEnding& ending = result.ending;
  const auto doubts = encode(out, ending.doubts, &remark::Worded::text);
  const auto warnings = encode(out, ending.warnings, &remark::Worded::text);
  const auto doubtKinds = encode(out, ending.doubts, &remark::Worded::kind);
  const auto warningKinds = encode(out, ending.warnings, &remark::Worded::kind);
  return wire::CreateResult(out, ending.cutOff, doubts, warnings, result.exitStatus.value_or(-1), doubtKinds,
                            warningKinds);
}

std::vector<remark::Worded> paired(const std::vector<std::string>& texts, const std::vector<std::string>& kinds) {
  std::vector<remark::Worded> remarks(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    remarks[i].text = texts[i];
    if (i < kinds.size()) remarks[i].kind = kinds[i];
  }
  return remarks;
}

/// Copies a message's strings. A crafted message could point at one string many times and so fill the memory, so
/// together they may be no larger than the message.
class Copier {
 public:
  explicit Copier(std::size_t budget) : budget_(budget) {}

  std::string operator()(const flatbuffers::String* text) {
    if (wire::view(text).size() > budget_) mcap::damaged("its texts overlap");
    budget_ -= wire::view(text).size();
    return std::string(wire::view(text));
  }
  NamedText operator()(const wire::NamedText* entry) { return {(*this)(entry->name()), (*this)(entry->text())}; }
  RecordedUse operator()(const wire::Use* use) {
    return {(*this)(use->user()), (*this)(use->written()), {(*this)(use->name()), (*this)(use->text())}};
  }
  template <typename T>
  auto operator()(const flatbuffers::Vector<Offset<T>>* entries) {
    std::vector<decltype((*this)(entries->Get(0)))> copies;
    if (entries != nullptr) {
      for (const T* entry : *entries) copies.push_back((*this)(entry));
    }
    return copies;
  }

 private:
  std::size_t budget_;
};

}  // namespace

std::string encodeRunMessage(const RunMessage& message) {
  FlatBufferBuilder out;
  const auto setup = message.setup ? encodeSetup(out, message, *message.setup) : Offset<wire::Setup>();
  const auto sources = out.CreateVectorOfStrings(message.sources);
  const auto result = message.result ? encodeResult(out, *message.result) : Offset<wire::Result>();
  out.Finish(wire::CreateRun(out, setup, sources, result));
  return std::string(wire::view(out));
}

RunMessage decodeRunMessage(std::string_view bytes) {
  wire::Verifier verifier;
  const auto* run = verifier.open<wire::Run>(bytes);
  if (run == nullptr) mcap::damaged("a malformed message");
  Copier copy(bytes.size());
  RunMessage message{.sources = copy(run->sources())};
  if (const wire::Setup* setup = run->setup()) {
    message.setup = {copy(setup->scenarios()), copy(setup->parameters()), copy(setup->options()),
                     copy(setup->command())};
    message.setup->used = copy(setup->used());
    message.formatVersion = setup->format_version();
    message.writer = copy(setup->writer());
  }
  if (const wire::Result* result = run->result()) {
    message.result =
        RunResult{.ending = {result->cut_off(), paired(copy(result->doubts()), copy(result->doubt_kinds())),
                             paired(copy(result->warnings()), copy(result->warning_kinds()))}};
    if (result->exit_status() >= 0) message.result->exitStatus = result->exit_status();
  }
  return message;
}

}  // namespace termos
