#pragma once

#include <memory>
#include <string>
#include <vector>

#include "traces/formats.h"
#include "traces/mapping/mapping.h"

namespace termos {

/// Whether a file that begins so has the records that the mapping reads. For one trace among several.
using MappingRecogniser = bool(std::string_view head, const Mapping& mapping);
/// These read `options.mapping`.
MappingRecogniser fitsLogMapping;
Opener readMappedLog;
/// Without colours, and the NULs that a serial line leaves. The result may lie in `room`.
std::string_view withoutTerminalCodes(std::string_view line, std::string& room);
/// Fills the inputs that the mapping's `line` names. False if the record's text is no such line.
bool splitLogLine(const Mapping& mapping, std::vector<std::string_view>& record);

MappingRecogniser fitsTableMapping;
Opener readMappedTable;

MappingRecogniser fitsJsonMapping;
Opener readMappedJson;

/// The captures are one source.
std::unique_ptr<EventSource> readThroughTshark(std::vector<CaptureFile> files, Symbols& symbols,
                                               const TraceOptions& options);

}  // namespace termos
