#include "traces/positions/pace.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "traces/parsing/columns.h"
#include "traces/parsing/dates.h"

namespace termos {
namespace {

constexpr ColumnRole kSpeed{
    "",
    "speed velocity v vel groundspeed sog speedkm speedm velocitym spd velm gpsspeed gpsvelocity hspeed "
    "horizontalspeed vehiclespeed speedoverground geschwindigkeit vitesse velocidad"};
constexpr std::array kVelocity = {ColumnRole{"", "vx velx velocityx speedx xvel xvelocity ve veast"},
                                  ColumnRole{"", "vy vely velocityy speedy yvel yvelocity vn vnorth"},
                                  ColumnRole{"", "vz velz velocityz speedz zvel zvelocity vd vdown"}};

double medianOf(std::vector<double>& numbers) {
  const auto middle = numbers.begin() + std::ssize(numbers) / 2;
  std::ranges::nth_element(numbers, middle);
  return *middle;
}

}  // namespace

PaceCheck::PaceCheck(const std::vector<std::string>& names, const std::vector<std::size_t>& attributes) {
  const auto find = [&](const ColumnRole& role) -> std::optional<std::size_t> {
    const auto found =
        std::ranges::find_if(attributes, [&](std::size_t column) { return role.isUsual(names[column]); });
    if (found == attributes.end()) return std::nullopt;
    if (speedName_.empty()) speedName_ = listColumns({&names[*found], 1});
    return found - attributes.begin();
  };
  speed_ = find(kSpeed);
  if (!speed_) std::ranges::transform(kVelocity, velocity_.begin(), find);
}

void PaceCheck::add(NodeId node, Time time, Position position, std::span<const Value> attributes) {
  constexpr std::size_t kEnough = 100'000;
  constexpr double kCrawl = 0.1;
  if (seconds_.size() == kEnough) return;
  const auto number = [&](std::optional<std::size_t> place) {
    return place && attributes[*place].isNumber() ? attributes[*place].asReal() : 0;
  };
  const Fix fix{
      time, position,
      speed_ ? std::abs(number(speed_)) : std::hypot(number(velocity_[0]), number(velocity_[1]), number(velocity_[2]))};
  Fix& latest = latest_.try_emplace(node, fix).first->second;
  // A logger may repeat a position until its receiver has the next.
  if (time == latest.time || position == latest.position) return;
  const Fix before = std::exchange(latest, fix);
  const std::array moved = {position.x - before.position.x, position.y - before.position.y,
                            position.z - before.position.z};
  const double seconds = (static_cast<double>(time) - static_cast<double>(before.time)) / kSecond;
  if (seconds <= 0) return;
  seconds_.push_back(seconds);
  impliedSpeeds_.push_back(std::hypot(moved[0], moved[1]) / seconds);
  const auto along = [&](std::size_t axis) { return speed_ || velocity_[axis] ? moved[axis] : 0; };
  const double stretch = std::hypot(along(0), along(1), along(2)) / std::midpoint(before.speed, fix.speed) / seconds;
  if (std::min(before.speed, fix.speed) > kCrawl && std::isnormal(stretch)) stretches_.push_back(stretch);
}

std::string PaceCheck::judge(const TimeColumn& column) {
  if (!column.unit || seconds_.empty()) return "";
  if (!stretches_.empty()) return judgeBySpeeds(column);
  if (!column.unitIsGuessed) return "";
  constexpr double kFasterThanOrbit = 20'000;
  if (const double speed = medianOf(impliedSpeeds_); speed > kFasterThanOrbit && seconds_.size() > 1) {
    return fmt::format("nodes move at {:.3g} m/s; if the times are in a larger unit, pass --time-unit min, h or d",
                       speed);
  }
  // Trackers that log seldom do so by the calendar, or at whole minutes or hours.
  constexpr Time kYear2000 = 946'684'800 * kSecond;
  const double gap = medianOf(seconds_);
  const bool byTheClock = std::fmod(gap, gap < 10'000 ? 60 : 3600) == 0;
  if (gap < 1000 || byTheClock || column.times.front() >= kYear2000) return "";
  return fmt::format(
      "a node's rows are {:.0f} seconds apart; if the times are in a smaller unit, pass --time-unit ms, us "
      "or ns, or else --time-unit s",
      gap);
}

std::string PaceCheck::judgeBySpeeds(const TimeColumn& column) {
  const double stretch = medianOf(stretches_);
  // The speed may be in km/h or cm/s, and a path between two rows is seldom straight.
  if (stretch > 1.0 / 200 && stretch < 12) return "";
  const auto misfit = [&](double factor, std::string_view unit) {
    return std::abs(std::log(factor * static_cast<double>(*column.unit) / static_cast<double>(*parseTimeUnit(unit))));
  };
  const std::string_view unit =
      std::ranges::min(wordsOf("ns us ms s min h d"), {}, [&](std::string_view name) { return misfit(stretch, name); });
  const double gap = medianOf(seconds_);
  const std::string why = fmt::format(
      "the times put a node's rows {:g} s apart, but {} and the positions say {:.3g} s; pass --time-unit {}, or name "
      "the positions' unit in their headings, as in \"x (km)\"",
      gap, speedName_, gap * stretch, unit);
  const auto exact = std::ranges::count_if(stretches_, [&](double each) { return misfit(each, unit) < 0.1; });
  if (column.unitIsGuessed && exact >= 2 && 4 * exact >= 3 * std::ssize(stretches_)) throw Error(why);
  return why;
}

}  // namespace termos
