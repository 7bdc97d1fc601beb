#include <memory>

#include "cli/commands.h"
#include "io/draft.h"
#include "report/terminal.h"
#include "session/recording_info.h"

namespace termos {
namespace {

struct InfoOptions {
  std::string path;
  bool texts = false;
  StreamLimits limits;
};

ExitStatus info(const InfoOptions& options) {
  RecordingInfo found = inspectRecording(options.path, options.limits, options.texts);
  replaceFile("-", std::move(found.text));
  return reportEnding(found.flaws);
}

}  // namespace

Command infoCommand() {
  const auto options = std::make_shared<InfoOptions>();
  return {.name = "info",
          .summary = "Show what a recording holds, and check that it is whole",
          .details = "The exit status is 3 if the file is cut short or damaged, and 0 however the recorded run ended.",
          .options =
              {
                  {"FILE", &options->path, "A recording (.mcap)", "", true},
                  {"--scenarios", &options->texts, "Also print the scenarios' text"},
                  {"--max-chunk-size", &options->limits.chunkBytes, "Bytes in a chunk, decompressed", "N"},
                  {"--max-instant-events", &options->limits.instantEvents, "Events that have the same time", "N"},
              },
          .run = [options] { return info(*options); }};
}

}  // namespace termos
