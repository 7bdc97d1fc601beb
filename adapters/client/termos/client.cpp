#include <termos/client.h>

#include <cstdio>
#include <exception>
#include <thread>
#include <tuple>
#include <utility>

#include "sending/fork_guard.h"
#include "sending/outbox.h"
#include "sending/sender.h"

namespace termos::client {

class Client::Session {
 public:
  explicit Session(const Options& given)
      : options(given), sender_(options, outbox), thread_([this] { sender_.run(); }) {}
  ~Session() {
    outbox.abandon("it was closed without an end");
    thread_.join();
  }

  const Options options;
  const int exceptionsAtStart = std::uncaught_exceptions();
  ForkGuard forkGuard;
  Outbox outbox{options};

 private:
  Sender sender_;
  std::thread thread_;
};

Client::Client() noexcept = default;

Client::Client(std::string name, std::vector<std::string> siblings)
    : Client(Options::fromEnvironment(std::move(name), std::move(siblings))) {}

Client::Client(const Options& options) {
  if (options.endpoint.empty()) return;
  if (options.name.empty()) throw Error("a source needs a name");
  try {
    session_ = std::make_unique<Session>(options);
  } catch (const std::exception& error) {
    throw Error(error.what());
  }
}

Client::Client(Client&& other) noexcept = default;

Client& Client::operator=(Client&& other) noexcept {
  if (this != &other) {
    close();
    session_ = std::move(other.session_);
  }
  return *this;
}

Client::~Client() { close(); }

void Client::publish(const Event& event) {
  if (session_ && maySend() && !session_->outbox.add(event)) giveUp(session_->outbox.failure());
}

void Client::sendPromise(Time time) {
  if (maySend() && !session_->outbox.promise(time)) giveUp(session_->outbox.failure());
}

void Client::end() {
  disownIfForked();
  if (!session_) return;
  if (!session_->forkGuard.close()) session_->outbox.refuse(ForkGuard::kMisuse);
  if (!session_->outbox.end()) giveUp(session_->outbox.failure());
  session_.reset();
}

void Client::abandon(std::string_view why) noexcept {
  disownIfForked();
  if (session_) session_->outbox.abandon(std::string(why));
  session_.reset();
}

bool Client::maySend() {
  if (session_->forkGuard.inForkedProcess()) {
    refuseForkedProcess();
    return false;
  }
  // At once, or time would pass the missing event and raise a false alarm.
  if (session_->forkGuard.misused()) session_->outbox.refuse(ForkGuard::kMisuse);
  return true;
}

void Client::refuseForkedProcess() {
  const Options options = session_->options;
  const bool ownerWillTell = session_->forkGuard.reportMisuse();
  disownIfForked();
  const std::string why = "source " + options.name + ": " + ForkGuard::kMisuse;
  std::fprintf(stderr, "termos: %s\n", why.c_str());
  // The monitor refuses a second source of this name, and then does not trust the run.
  if (!ownerWillTell) Client(options).abandon(ForkGuard::kMisuse);
  if (options.onLoss == OnLoss::Stop) throw Error(why);
}

/// The session is never destroyed there: its thread is missing, its locks may be held, and its socket is the parent's.
void Client::disownIfForked() noexcept {
  if (session_ && session_->forkGuard.inForkedProcess()) std::ignore = session_.release();
}

void Client::giveUp(const std::string& why) {
  const OnLoss onLoss = session_->options.onLoss;
  session_.reset();
  if (onLoss == OnLoss::Stop) throw Error(why);
}

void Client::close() noexcept {
  if (!session_) return;
  if (std::uncaught_exceptions() > session_->exceptionsAtStart) {
    abandon("the simulation threw an exception");
    return;
  }
  try {
    end();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "termos: %s\n", error.what());
  }
}

}  // namespace termos::client
