#include "explain/explainer.h"

#include <malloc.h>

#include <ctime>

#include "explain/funnel_probe.h"

namespace termos {
namespace {

double threadSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

std::size_t allocatedBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

}  // namespace

class Explainer::Case final : private ResultSink {
 public:
  Case(std::span<const Scenario, 1> scenario, Symbols& symbols, const ExplainOptions& options)
      : probe_(symbols, options.exhaustive) {
    EngineOptions engine{.strictEnd = options.strictEnd, .limits = options.limits, .gauge = options.gauge};
    ResultSink& sink = *this;
    engine.raised.reset().set(indexOf(Outcome::Fail)).set(indexOf(Outcome::Error));
    measured_.emplace(scenario, symbols, engine, sink);
    engine.raised.set();
    engine.probe = &probe_;
    probed_.emplace(scenario, symbols, engine, sink);
  }

  void handle(const Batch& batch) {
    const double before = threadSeconds();
    measured_->handle(batch);
    seconds_ += threadSeconds() - before;
    probed_->handle(batch);
  }

  Funnel finish(bool cutOff) {
    // What an engine holds is what its end gives back.
    const std::size_t withEngine = allocatedBytes();
    const double before = threadSeconds();
    measured_->finish(cutOff);
    seconds_ += threadSeconds() - before;
    measured_.reset();
    const std::size_t bytes = withEngine - std::min(withEngine, allocatedBytes());

    probed_->finish(cutOff);
    Funnel funnel = probe_.finish();
    funnel.cost = {seconds_, bytes};
    return funnel;
  }

 private:
  void raise(const Verdict& /*verdict*/) override {}

  FunnelProbe probe_;
  std::optional<Engine> measured_;
  std::optional<Engine> probed_;
  double seconds_ = 0;
};

Explainer::Explainer(std::span<const Scenario> scenarios, Symbols& symbols, const ExplainOptions& options) {
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    cases_.push_back(std::make_unique<Case>(scenarios.subspan(i).first<1>(), symbols, options));
  }
}

Explainer::~Explainer() = default;

void Explainer::handle(const Batch& batch) {
  for (const std::unique_ptr<Case>& each : cases_) each->handle(batch);
}

std::vector<Funnel> Explainer::finish(bool cutOff) {
  std::vector<Funnel> funnels;
  funnels.reserve(cases_.size());
  for (const std::unique_ptr<Case>& each : cases_) funnels.push_back(each->finish(cutOff));
  return funnels;
}

}  // namespace termos
