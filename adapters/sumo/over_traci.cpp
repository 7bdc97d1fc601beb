#include <libsumo/libtraci.h>

#include "either_library.h"

namespace termos {
namespace {

template <typename Result>
const Result& result(const libsumo::TraCIResults& results, int variable) {
  return dynamic_cast<const Result&>(*results.at(variable));
}

Traveller toTraveller(Traveller::Kind kind, const std::string& id, const libsumo::TraCIResults& results) {
  const auto number = [&](int variable) { return result<libsumo::TraCIDouble>(results, variable).value; };
  const auto text = [&](int variable) { return result<libsumo::TraCIString>(results, variable).value; };
  const auto& at = result<libsumo::TraCIPosition>(results, libsumo::VAR_POSITION3D);
  Traveller traveller{kind,
                      id,
                      {at.x, at.y, at.z},
                      number(libsumo::VAR_SPEED),
                      number(libsumo::VAR_ANGLE),
                      text(libsumo::VAR_TYPE),
                      text(libsumo::VAR_LANE_ID),
                      number(libsumo::VAR_LANEPOSITION),
                      number(libsumo::VAR_LENGTH)};
  if (kind == Traveller::Kind::Vehicle) traveller.acceleration = number(libsumo::VAR_ACCELERATION);
  traveller.slope = number(libsumo::VAR_SLOPE);
  interpret(traveller, [&] { return text(libsumo::VAR_ROAD_ID); });
  return traveller;
}

/// Subscriptions arrive with the answer to each step, where asking would cost a round trip for each value.
template <typename Domain>
void readSubscribed(Traveller::Kind kind, std::vector<Traveller>& travellers) {
  std::vector<int> variables{libsumo::VAR_POSITION3D, libsumo::VAR_SPEED,   libsumo::VAR_ANGLE,
                             libsumo::VAR_TYPE,       libsumo::VAR_LANE_ID, libsumo::VAR_LANEPOSITION,
                             libsumo::VAR_LENGTH,     libsumo::VAR_SLOPE,   libsumo::VAR_ROAD_ID};
  if (kind == Traveller::Kind::Vehicle) variables.push_back(libsumo::VAR_ACCELERATION);
  for (const std::string& id : Domain::getIDList()) {
    libsumo::TraCIResults results = Domain::getSubscriptionResults(id);
    if (results.empty()) {
      Domain::subscribe(id, variables);
      results = Domain::getSubscriptionResults(id);
    }
    travellers.push_back(toTraveller(kind, id, results));
  }
}

class RemoteSumo final : public SumoClock<libtraci::Simulation> {
 public:
  std::vector<Traveller> step() override {
    libtraci::Simulation::step();
    std::vector<Traveller> travellers;
    readSubscribed<libtraci::Vehicle>(Traveller::Kind::Vehicle, travellers);
    readSubscribed<libtraci::Person>(Traveller::Kind::Person, travellers);
    return travellers;
  }
};

}  // namespace

std::unique_ptr<Sumo> joinSumo(const std::string& host, int port, std::optional<int> order) {
  constexpr int kRetries = 10;  // a second apart
  try {
    libtraci::Simulation::init(port, kRetries, host);
  } catch (const std::exception& error) {
    throw std::runtime_error("no SUMO answers at " + host + ":" + std::to_string(port) + " (" + error.what() +
                             "). Start one with --remote-port " + std::to_string(port));
  }
  if (order) libtraci::Simulation::setOrder(*order);
  return std::make_unique<RemoteSumo>();
}

}  // namespace termos
