#include <re2/re2.h>

#include "traces/mapping/mapped_source.h"
#include "traces/mapping/readers.h"

namespace termos {

std::string_view withoutTerminalCodes(std::string_view line, std::string& room) {
  static const RE2 kCode(R"(\x1b\[[0-9;]*[A-Za-z]|\x00)", RE2::Latin1);
  if (line.find('\x1b') == std::string_view::npos && line.find('\0') == std::string_view::npos) return line;
  room = line;
  RE2::GlobalReplace(&room, kCode, "");
  return trimmed(room);
}

bool splitLogLine(const Mapping& mapping, Texts& record) {
  return mapping.lines.empty() ||
         std::ranges::any_of(mapping.lines, [&](const InputMatch& line) { return applyMatch(line, record); });
}

namespace {

class MappedLogReader final : public MappedSource<LineSource> {
 public:
  using MappedSource::MappedSource;

 private:
  void readLine(std::string_view line) override {
    line = withoutTerminalCodes(line, plain_);
    if (splitLogLine(mapping(), newRecord(line, {lineNumber()}))) return takeRecord();
    noteUnmatched();
  }

  void endLines() override { endRecords("line"); }

  std::string plain_;
};

}  // namespace

bool fitsLogMapping(std::string_view head, const Mapping& mapping) {
  return std::ranges::any_of(firstLines(head), [&](std::string_view line) {
    Texts record(mapping.inputs.size());
    std::string plain;
    record[kTextInput] = withoutTerminalCodes(trimmed(line), plain);
    if (!mapping.lines.empty()) return splitLogLine(mapping, record);
    return std::ranges::any_of(mapping.rules, [&](const MappingRule& rule) {
      return !rule.matches.empty() && applyMatch(rule.matches.front(), record);
    });
  });
}

std::unique_ptr<EventSource> readMappedLog(std::unique_ptr<Input> input, Symbols& symbols,
                                           const TraceOptions& options) {
  return std::make_unique<MappedLogReader>(MappedLogReader::Setup{options.mapping, symbols}, std::move(input), options);
}

}  // namespace termos
