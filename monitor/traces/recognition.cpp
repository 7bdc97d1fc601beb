#include "traces/recognition.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "io/text.h"
#include "traces/captures/capture_files.h"
#include "traces/captures/capture_source.h"
#include "traces/foreign_files.h"
#include "traces/json_lines.h"
#include "traces/line_source.h"
#include "traces/open_trace.h"
#include "traces/parsing/words.h"

namespace termos {
namespace {

enum class Evidence : std::uint8_t {
  FirstLine,
  Words,    ///< Keywords, or a header.
  Numbers,  ///< Bare columns, which may fit several formats.
};

struct TraceFormat {
  std::string_view name;
  Evidence evidence;
  Recogniser* recognises;
  Opener* read;
};

/// Other JSON than JSON Lines is claimed too, for the sake of the error. A log whose lines begin "[12:00:01]" is not.
bool looksLikeJsonLines(std::string_view head, const TraceOptions& /*options*/) {
  const std::string_view text = trimmed(head);
  if (!text.starts_with('[')) return text.starts_with('{');
  const std::string_view list = trimmed(text.substr(1));
  return list.empty() || list == "]" || list.find_first_of("{[\"") == 0;
}

bool onlyByName(std::string_view /*head*/, const TraceOptions& /*options*/) { return false; }

/// In the order in which they are tried.
constexpr std::array kFormats = {
    TraceFormat{"jsonl", Evidence::FirstLine, looksLikeJsonLines, readJsonLines},
    TraceFormat{"mcap", Evidence::FirstLine, looksLikeRecording, readRecording},
    TraceFormat{"pcap", Evidence::FirstLine, looksLikeCapture, readCapture},
    TraceFormat{"gpx", Evidence::FirstLine, looksLikeGpx, readGpx},
    TraceFormat{"fcd-xml", Evidence::FirstLine, looksLikeXml, readFcdXml},
    TraceFormat{"fcd-csv", Evidence::FirstLine, looksLikeFcdCsv, readFcdCsv},
    TraceFormat{"ns2-trace", Evidence::FirstLine, looksLikeNs2Trace, readNs2Trace},
    TraceFormat{"ns2-movement", Evidence::Words, looksLikeNs2Movement, readNs2Movement},
    TraceFormat{"ns3-mobility", Evidence::Words, looksLikeNs3Mobility, readNs3Mobility},
    TraceFormat{"one-events", Evidence::Words, looksLikeOneEvents, readOneEvents},
    TraceFormat{"one-movement", Evidence::Words, looksLikeOneMovement, readOneMovement},
    TraceFormat{"csv", Evidence::Words, looksLikePositionsCsv, readPositionsCsv},
    TraceFormat{"bonnmotion", Evidence::Numbers, looksLikeBonnMotion, readBonnMotion},
    TraceFormat{"bonnmotion-3d", Evidence::Numbers, onlyByName, readBonnMotion3d},
    TraceFormat{"contacts", Evidence::Numbers, looksLikeContacts, readContacts},
};

void refuseAs(const Input& input, const std::optional<std::string>& explanation) {
  if (explanation) throw Error(fmt::format("{}: {}", input.name(), *explanation));
}

[[noreturn]] void refuseUnknown(const Input& input) {
  const std::string_view head = input.bytes();
  const std::string_view text = trimmed(head);
  const std::string line = printable(text.substr(0, std::min(text.find_first_of("\r\n"), 200UL)));
  if (line.find("\ufffd\ufffd") != std::string::npos) {
    throw Error(fmt::format("{}: not a trace in a known format, and not text in UTF-8", input.name()));
  }
  const std::vector<Texts> rows = firstRows(wholeLinesOf(head));
  const bool words = !rows.empty() && rows.back().size() > 1 && !std::ranges::all_of(rows.back(), isNumber);
  const bool table = !rows.empty() && rows.back().size() >= 3 && std::ranges::any_of(rows.back(), isNumber);
  throw Error(fmt::format("{}:{}: not a trace in a known format ({}){}; {}it begins: {}", input.name(),
                          1 + std::count(head.begin(), text.begin(), '\n'), traceFormatNames(),
                          table ? ", or a table whose columns --columns must name" : "",
                          words ? adviceForLogs() + "; " : "", shortened(line, 50)));
}

}  // namespace

std::string traceFormatNames() {
  std::string names;
  for (const TraceFormat& format : kFormats) names.append(names.empty() ? "" : ", ").append(format.name);
  return names;
}

Opener* formatNamed(std::string_view name) {
  const auto* format = std::ranges::find(kFormats, name, &TraceFormat::name);
  if (format == kFormats.end()) throw Error(fmt::format("--format {}: the formats are {}", name, traceFormatNames()));
  return format->read;
}

void refuseBinary(const Input& input) {
  const std::string_view head = input.bytes().substr(0, kHeadBytes);
  if (!looksLikeRecording(head, {}) && !looksLikeXml(head, {})) refuseAs(input, explainBinary(head));
}

Opener* recogniseAtOnce(const Input& input, const TraceOptions& options) {
  const std::string_view lines = input.bytes().substr(0, input.bytes().rfind('\n') + 1);
  if (looksLikeXml(lines, options) && xmlRootOf(lines).empty()) return nullptr;
  for (const TraceFormat& format : kFormats) {
    if (format.evidence == Evidence::FirstLine && format.recognises(wholeLinesOf(lines), options)) return format.read;
  }
  return nullptr;
}

Opener* recognise(const Input& input, const TraceOptions& options) {
  const std::string_view head = wholeLinesOf(input.bytes());
  // An empty trace is no error, but it has no events and so never gives a clean run.
  if (trimmed(head).empty()) return readJsonLines;
  for (const TraceFormat& format : kFormats) {
    if (format.evidence != Evidence::Numbers && format.recognises(head, options)) return format.read;
  }
  // A log's "TIME NODE TEXT" would pass for contacts.
  if (options.columns.empty() && !hasContactHeadings(head, options)) refuseAs(input, explainOtherText(head));
  const TraceFormat* found = nullptr;
  for (const TraceFormat& format : kFormats) {
    if (format.evidence != Evidence::Numbers || !format.recognises(head, options)) continue;
    if (found != nullptr) {
      throw Error(fmt::format("{}: its numbers fit two formats; choose with --format {} or --format {}", input.name(),
                              found->name, format.name));
    }
    found = &format;
  }
  if (found != nullptr) return found->read;
  if (!looksLikeTable(head, options)) refuseUnknown(input);
  return readPositionsCsv;
}

}  // namespace termos
