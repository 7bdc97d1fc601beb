#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/symbols.h"
#include "traces/positions/coordinates.h"
#include "traces/sumo/parking.h"

namespace termos {

/// Makes events of SUMO's floating car data, which lists at each step everyone who is on the network. They are named
/// as termos-sumo names them.
class FcdSteps {
 public:
  enum class Kind : std::uint8_t { Vehicle, Person, Container };
  static constexpr std::array<std::string_view, 3> kKinds = {"vehicle", "person", "container"};

  struct Attribute {
    std::string_view name;
    std::string_view text;
  };

  FcdSteps(Symbols& symbols, const TraceOptions& options, std::function<void(const Event&)> add);

  Coordinates& coordinates() { return coordinates_; }
  /// Whether the attribute is a name, even if it looks like a number.
  static bool isName(std::string_view attribute);

  /// Of the latest step.
  Time time() const { return time_; }

  /// A step's time as SUMO writes it. This and all below throw Error without the place.
  static Time timeOf(std::string_view text);
  /// Ends the step before, if this is a later one.
  void beginStep(Time time);
  void addTraveller(Kind kind, std::span<const Attribute> attributes, Arena& arena);
  /// Those who were not listed leave.
  void endStep();
  /// Moves time to a step that will not be completed.
  void abandonStep();

 private:
  struct Traveller {
    NodeId node = NodeId::None;
    Time lastSeen = kBeforeAll;
    Position written;
    ParkingDetector parking;
  };
  using Key = std::pair<Kind, NodeId>;

  Traveller& identify(Kind kind, std::string_view id);
  NameId nameAt(std::size_t place, std::string_view name);
  void checkDegrees(const Traveller& traveller, Position written, Value speed);

  Symbols& symbols_;
  Coordinates coordinates_;
  std::function<void(const Event&)> add_;
  bool degreesConfirmed_;
  Time time_ = kBeforeAll;
  bool inStep_ = false;
  bool beginsMidRun_ = false;  ///< This is the first step, and vehicles may have been on their way before it.
  bool stepHasEvents_ = false;
  absl::flat_hash_map<Key, Traveller> travellers_;
  std::vector<Key> present_;    ///< In order of arrival.
  std::vector<NameId> recent_;  ///< The names of the last row's attributes, which the next mostly has too.
};

}  // namespace termos
