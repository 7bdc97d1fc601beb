#include "session/explaining.h"

#include <chrono>

namespace termos {

Explaining::Explaining(Session& session, const SessionOptions& options, bool exhaustive, Interrupted interrupted)
    : explainer_(session.scenarios().scenarios, session.symbols(),
                 {exhaustive, options.strictEnd, options.limits, &gauge_}),
      interrupter_([this, interrupted = std::move(interrupted)](const std::stop_token& stop) {
        while (!stop.stop_requested() && !gauge_.abandon) {
          std::this_thread::sleep_for(std::chrono::milliseconds(20));
          gauge_.abandon = interrupted();
        }
      }) {
  session.observe(*this);
}

void Explaining::tick(const Engine& engine, const EventSource& source) {
  if (!status_->due()) return;
  status_->show([&] { return statusOf(engine, source); });
}

std::vector<Funnel> Explaining::finish(Summary& summary) {
  status_.reset();
  std::vector<Funnel> funnels = explainer_.finish(summary.ending.cutOff);
  if (gauge_.abandon) summary.doubts.emplace_back(remark::RunInterrupted());
  return funnels;
}

}  // namespace termos
