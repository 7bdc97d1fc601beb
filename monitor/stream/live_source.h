#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ending.h"
#include "core/symbols.h"
#include "stream/limits.h"

namespace termos {

struct LiveOptions {
  std::string endpoint;          ///< tcp:// or ipc://; the port may be `*`. Empty: none.
  bool privateEndpoint = false;  ///< Also listen where only this user can connect, with no key.
  std::size_t sources = 1;       ///< Time starts once this many, and the siblings that they name, have joined.
  bool untilFirstEnd = false;
  std::optional<std::chrono::milliseconds> sourceTimeout;  ///< For a silent source that holds time back.
  std::chrono::milliseconds resumeTimeout{5000};           ///< For a disconnected one.
  std::string keyFile;                                     ///< The monitor's secret key. Empty: no CURVE.
  std::vector<std::string> admitted;                       ///< Files of sources' public keys, or folders of them.
  bool insecure = false;                                   ///< Allows listening beyond loopback without keys.
  StreamLimits limits;
  /// These hear at once, on the network's thread: of each source that joins or waits, and of each doubt or warning.
  std::function<void(const std::string&)> onNews;
  std::function<void(const InputRemark&)> onTrouble;
};

enum class SourceState : std::uint8_t { Awaited, Connected, Disconnected, Ended, Lost };

/// "awaited", "connected", …
std::string_view spelling(SourceState state);

struct SourceStatus {
  std::string name;
  SourceState state = SourceState::Awaited;
  std::uint64_t events = 0;
  std::optional<Time> promise;          ///< It will send no more events up to this time.
  Duration lag = 0;                     ///< Behind the source that is furthest on, in simulation time.
  bool holdsTimeBack = false;           ///< The monitor has nothing to do until it hears from this source.
  std::chrono::milliseconds silence{};  ///< Since its last events or promise.
};

struct LiveStatus {
  bool started = false;
  std::size_t missing = 0;            ///< Sources that have yet to join, named or not.
  std::vector<SourceStatus> sources;  ///< By name.
};

/// For the status line: "waiting for 1 more source", "waiting for sumo (silent for 4 s)". Empty while all is well.
std::string describeWait(const LiveStatus& status);

/// The sources that connect over ZeroMQ, merged by time. It receives and decodes on a thread of its own, which starts,
/// and begins to intern, with the first call of next().
class LiveSource final : public EventSource {
 public:
  /// Listens at once. Throws Error if it cannot, or may not.
  LiveSource(LiveOptions options, Symbols& symbols);
  /// Tells the sources that are still connected that the monitor has stopped.
  ~LiveSource() override;

  bool next(Batch& batch) override;
  /// Before the end, it gives the doubts and warnings so far.
  Ending ending() const override;

  /// As bound, with the port filled in.
  const std::string& endpoint() const;
  const std::string& privateEndpoint() const;

  /// Any thread may call these two.
  LiveStatus status() const;
  /// The launched command has exited, so a source that has not joined, or is disconnected, will not come.
  void commandExited();

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace termos
