#pragma once

#include <array>
#include <deque>
#include <list>
#include <optional>
#include <span>

#include "lab/hub/keeper.h"
#include "lab/hub/loop.h"
#include "lab/hub/program_events.h"
#include "lab/hub/route_table.h"
#include "lab/nodes/nursery.h"
#include "lab/nodes/recipe.h"

namespace termos::lab {

/// What all parts of a running lab share.
struct Workshop {
  const Settings& settings;
  const Nursery& nursery;
  Loop& loop;
  Timeline& timeline;
  Roster& roster;
  Keeper& keeper;
  /// These hear what a node has sent to its interface, and what has come to its probe port.
  std::function<void(Number, std::span<const std::uint8_t>)> onFrame;
  std::function<void(Number, std::span<const std::uint8_t>)> onProbe;
};

/// A node from being switched on to being switched off: its namespaces and processes, which end with this object. Its
/// readers throw Untrusted when a command fails or frames may have been lost.
class Machine {
 public:
  /// It is built in the background, and until then neither sends nor receives.
  Machine(Workshop& workshop, Number number, const Recipe& recipe);

  /// Waits until it is built. Throws Error if it can't be.
  void awaitBuilt();
  /// Its commands start now, or as soon as it is built.
  void go() const { init_.send(Letter::Kind::Go); }
  void pause(bool paused) const { init_.send(paused ? Letter::Kind::Pause : Letter::Kind::Resume); }

  /// The step of its setup that has not ended yet, if there is one.
  const std::optional<std::string>& setupStep() const { return setupStep_; }
  /// Before it is switched off: what its commands have printed and the hub has not taken goes to the log alone.
  void finishLog();

  /// Whether its interface took the frame.
  bool give(std::span<const std::uint8_t> frame) const;
  /// Tells its kernel, for good, the MAC address of the node that has this address.
  bool introduceNeighbour(const IpAddress& address) const;
  /// Gives 0 or the errno.
  int sendProbe(Number destination, std::string_view payload) const;

 private:
  struct Stream {
    Descriptor pipe;
    bool isError = false;
    std::string unfinished;
    std::optional<Loop::Watch> watch;  ///< Until the pipe has ended.
  };

  void takeParts(Letter ready);
  void hearInit();
  void readFrames();
  void readProbes();
  void watchCommand(Letter started);
  void drainStreams();
  bool readStream(Stream& stream);
  void takeLine(std::string_view line, bool isError);
  std::string name() const;

  Workshop& workshop_;
  Number number_;
  std::string id_;
  Channel init_;  ///< Closed after the tap, so that the node's init is the last to close that.
  NodeNetwork network_;
  std::list<Stream> streams_;
  std::optional<std::string> setupStep_;
  bool isCutOff_ = false;
  RouteTable routes_;
  std::unique_ptr<ProgramEvents> events_;
  std::deque<std::string> lastLines_;
  int framesInARow_ = 0;  ///< Since the tap was last seen empty,
  Time busySince_ = 0;    ///< and when the first of them was read.
  std::list<Loop::Watch> watches_;
};

}  // namespace termos::lab
