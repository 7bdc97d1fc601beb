#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "stream/decoder.h"
#include "stream/live_source.h"
#include "stream/merger.h"
#include "wire/frames.h"

namespace termos {

/// The monitor's side of the protocol: who has joined, what each may send, and who is lost. It has neither a socket
/// nor a clock; its owner brings it messages and the time.
class Hub {
 public:
  /// Returns false if the connection is gone.
  using Send = std::function<bool(const std::string& connection, std::string_view bytes)>;
  using Elapsed = std::chrono::nanoseconds;

  /// The Data messages that a source may have under way.
  static constexpr std::uint64_t kWindow = 32;

  Hub(const LiveOptions& options, Symbols& symbols, Send send);

  void receive(const std::string& connection, std::string_view bytes);
  /// Keeps a doubt for the ending, and reports it at once. Only the first few of each kind count.
  void doubt(const InputRemark& why);
  /// False if no further time is complete.
  bool take(Batch& batch);
  /// Gives credit, and notices silence and dropped connections. `drained` says that take() has nothing more.
  void advance(Elapsed elapsed, bool drained);
  void commandExited();
  /// Tells the sources that have not ended.
  void stop();

  bool finished() const { return gaveUp_ || (started_ && merger_.finished()); }
  std::size_t joined() const { return sources_.size(); }
  Ending ending() const;
  LiveStatus status() const;

 private:
  struct Source {
    std::string name;
    std::uint64_t session = 0;
    std::size_t lane = 0;
    Decoder decoder;
    std::string connection;
    SourceState state = SourceState::Connected;
    std::string lostBecause;
    std::uint64_t received = 0;
    std::uint64_t limit = kWindow;
    std::uint64_t events = 0;
    Time reached = kBeforeAll;  ///< The latest time in the messages that were accepted.
    bool holdsTimeBack = false;
    bool reportedAhead = false;
    Elapsed heard{};    ///< When its last Data came.
    Elapsed awaited{};  ///< Since when it has held time back, and sent nothing.
    Elapsed told{};     ///< When it was last sent a Credit.
    Elapsed disconnected{};

    bool open() const { return state == SourceState::Connected || state == SourceState::Disconnected; }
  };

  // hub_joining.cpp
  void greet(const std::string& connection, const wire::Hello& hello);
  std::optional<std::string> objection(const wire::Hello& hello) const;
  void admit(const std::string& connection, const wire::Hello& hello);
  void resume(const std::string& connection, Source& source);
  void welcome(const std::string& connection, Source& source);
  std::size_t missing() const;
  void superviseJoining();

  // hub.cpp
  void accept(Source& source, const wire::Data& data, std::size_t bytes);
  void grantCredit(Source& source, bool stalled);
  void sendCredit(Source& source);
  void supervise(Source& source);
  void lose(Source& source, std::string_view why);
  void notify(const std::string& news) const;

  const LiveOptions& options_;
  Symbols& symbols_;
  Send send_;
  Merger merger_;
  wire::Verifier verifier_;
  flatbuffers::FlatBufferBuilder out_;
  Batch piece_;

  std::map<std::string, Source, std::less<>> sources_;
  std::map<std::string, Source*> connections_;
  std::set<std::string, std::less<>> siblings_;  ///< Named, and yet to join.
  bool started_ = false;
  bool gaveUp_ = false;  ///< A source was lost, or never came, before time had started.

  Elapsed now_{};
  Elapsed lastJoin_{};
  Elapsed earlyEndAwaited_{};
  std::optional<Elapsed> commandExit_;
  std::vector<InputRemark> doubts_;
  remark::StrayMessages strays_;
};

/// Why a run cannot have this many sources. Empty if it can.
std::optional<std::string> objectionToSourceCount(std::size_t sources);

/// After the launched command has exited, messages that it sent get this long to arrive.
inline constexpr std::chrono::milliseconds kCommandGrace{500};

}  // namespace termos
