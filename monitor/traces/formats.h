#pragma once

// A recogniser is given the file's first whole lines, up to some 64 KiB.

#include <memory>
#include <string_view>

#include "core/event_source.h"
#include "core/symbols.h"
#include "io/input.h"
#include "traces/trace_options.h"

namespace termos {

using Recogniser = bool(std::string_view head, const TraceOptions& options);
/// Makes a format's reader. The first lines have been read already, and are still in the input's bytes.
using Opener = std::unique_ptr<EventSource>(std::unique_ptr<Input> input, Symbols& symbols,
                                            const TraceOptions& options);

Recogniser looksLikeRecording;
Opener readRecording;

Recogniser looksLikeGpx;
Opener readGpx;

/// Accepts any XML, so that the FCD reader can say what else the file is.
Recogniser looksLikeXml;
Opener readFcdXml;

Recogniser looksLikeFcdCsv;
Opener readFcdCsv;

Recogniser looksLikeNs2Movement;
Opener readNs2Movement;

Recogniser looksLikeNs2Trace;
Opener readNs2Trace;

Recogniser looksLikeNs3Mobility;
Opener readNs3Mobility;

Recogniser looksLikeBonnMotion;
Opener readBonnMotion;
Opener readBonnMotion3d;

Recogniser looksLikeOneMovement;
Opener readOneMovement;

Recogniser looksLikeOneEvents;
Opener readOneEvents;

/// A header or --columns names the nodes and the time.
Recogniser hasContactHeadings;
Recogniser looksLikeContacts;
Opener readContacts;

/// Its header names the coordinates.
Recogniser looksLikePositionsCsv;
/// Accepts any table, so that its reader can say which columns are missing.
Recogniser looksLikeTable;
Opener readPositionsCsv;

}  // namespace termos
