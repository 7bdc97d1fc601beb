#include "cli/trace_input.h"

#include <fmt/core.h>

#include "core/error.h"
#include "traces/open_trace.h"

namespace termos {

std::vector<Option> traceOptions(TraceInput& input) {
  TraceOptions& options = input.options;
  std::vector<Option> table = grouped(
      "Limits",
      {
          {"--max-line-size", &options.maxLineBytes, "Bytes in a line of a trace", "N"},
          {"--max-chunk-size", &options.limits.chunkBytes, "Bytes in a chunk of a recording, decompressed", "N"},
          {"--max-instant-events", &options.limits.instantEvents, "Events of one trace that have the same time", "N"},
      });
  const std::vector<Option> reading = grouped(
      "Reading traces",
      {
          {"--format", &options.format,
           fmt::format("Read traces as this, whatever they look like: {}", traceFormatNames()), "NAME"},
          {"--map", &input.maps,
           "Read a log, a table, other JSON or tshark's fields by this mapping, or rename by it: a .toml file, "
           "or cooja, rpl or cam",
           "[TRACE=]MAPPING"},
          {"--shift", &input.shifts, "Add this to a trace's times; may be repeated", "[TRACE=]SECONDS"},
          {"--capture", &input.capture, "Each packet capture is of one node, or of the whole network", "node|network"},
          {"--step", &options.step, "Sample movements this often (default 1). Also how long a `t a b` contact lasts",
           "SECONDS"},
          {"--sample-until", &options.sampleUntil, "End a file of movements at this time", "SECONDS"},
          {"--layer", &options.layer, "The layer to take of an ns-2 trace: agt, rtr (default) or mac", "NAME"},
          {"--geo", &options.geo, "In FCD and CSV, x and y are longitude and latitude"},
          {"--metres", &options.metres, "In FCD and CSV, coordinates are metres, whatever the file says"},
          {"--origin", &options.origin, "The place that becomes 0,0 (default: the first position)", "LAT,LON"},
          {"--columns", &options.columns,
           "Columns by name or number, for id, t, date, x, y, z, lon, lat; in contacts a, b, t, start, end, "
           "duration, state",
           "ROLE=COLUMN,..."},
          {"--date-order", &options.dateOrder, "In tables and contacts, 01/02/2024 is dmy or mdy", "ORDER"},
          {"--decimal", &options.decimal, "In tables and contacts, the decimal mark is point or comma", "MARK"},
          {"--time-unit", &options.timeUnit,
           "In tables and contacts, a time that is a number counts ns, us, ms, s, min, h or d", "UNIT"},
      });
  table.insert(table.begin(), reading.begin(), reading.end());
  return table;
}

Option traceOption(TraceInput& input) {
  return {"--trace", &input.paths,
          "A recording, a trace, or a folder of captures; - is standard input. Several merge by time", "FILE", true};
}

void addTraceArguments(Command& command, TraceInput& input) {
  command.options.insert(command.options.begin(), {{"FILE", &input.paths, traceOption(input).help},
                                                   {"--trace", &input.paths, "The same as a FILE", "FILE"}});
  command.add(traceOptions(input));
  command.run = [&input, run = command.run] {
    if (input.paths.empty()) throw Error("FILE is required: name a recording or a trace, or - for standard input");
    return run();
  };
}

std::optional<TypedTime> timeOption(std::string_view flag, const std::string& text) {
  const std::optional<TypedTime> time = parseTypedTime(text);
  if (time || text.empty()) return time;
  throw Error(fmt::format("{} takes a number of seconds, not '{}'; write it as 20.634 or 500ms", flag, text));
}

Option speedOption(TraceInput& input) {
  return {"--speed", &input.speed, "Play X simulated seconds each second, not as fast as possible", "X"};
}

}  // namespace termos
