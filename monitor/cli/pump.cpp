#include "cli/pump.h"

#include "cli/interrupt.h"
#include "io/text.h"
#include "report/terminal.h"

namespace termos {

Ending pump(EventSource& source, const std::function<void(Batch&)>& take) {
  catchInterrupts();
  bool sawEvents = false;
  bool ended = false;
  for (Batch batch; !interrupted();) {
    ended = !source.next(batch);
    if (ended) break;
    sawEvents = sawEvents || hasEvents(batch);
    take(batch);
  }
  Ending ending = source.ending();
  if (!ended) cutOff(ending, "the run was interrupted");
  ending.doubts = doubtsAboutInput(ending, sawEvents);
  return ending;
}

ExitStatus reportEnding(const Ending& ending) {
  for (const std::string& warning : ending.warnings) logWarning(printable(warning));
  printDoubts(ending.doubts);
  return ending.doubts.empty() ? ExitStatus::Clean : ExitStatus::Untrusted;
}

}  // namespace termos
