#include "traces/mapping/mapped_source.h"
#include "traces/mapping/readers.h"

namespace termos {
namespace {

bool splitLogLine(const Mapping& mapping, Texts& record) {
  return mapping.lines.empty() ||
         std::ranges::any_of(mapping.lines, [&](const InputMatch& line) { return applyMatch(line, record); });
}

class MappedLogReader final : public MappedSource<LineSource> {
 public:
  using MappedSource::MappedSource;

 private:
  void readLine(std::string_view line) override {
    if (splitLogLine(mapping(), newRecord(line, {lineNumber()}))) return takeRecord();
    noteUnmatched();
  }

  void endLines() override { endRecords("line"); }
};

}  // namespace

bool fitsLogMapping(std::string_view head, const Mapping& mapping) {
  return std::ranges::any_of(firstLines(head), [&](std::string_view line) {
    Texts record(mapping.inputs.size());
    record[kTextInput] = trimmed(line);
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
