#include "session/pump.h"

#include "report/summary.h"

namespace termos {

Ending pump(EventSource& source, const Interrupted& interrupted, const std::function<void(Batch&)>& take) {
  bool sawEvents = false;
  bool ended = false;
  for (Batch batch; !interrupted();) {
    ended = !source.next(batch);
    if (ended) break;
    sawEvents = sawEvents || hasEvents(batch);
    take(batch);
  }
  Ending ending = source.ending();
  if (!ended) ending.stop(remark::RunInterrupted());
  return withImpliedDoubts(ending, sawEvents);
}

}  // namespace termos
