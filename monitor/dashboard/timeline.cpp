#include "dashboard/timeline.h"

#include <algorithm>
#include <utility>

#include "io/json_object.h"

namespace termos {

void Timeline::add(Time time) {
  add(Bin{time, 1});
  while (bins_.size() > kMostBins) {
    ++shift_;
    for (const auto& [place, bin] : std::exchange(bins_, {})) add(bin);
  }
}

void Timeline::add(Bin bin) {
  Bin& sum = bins_.try_emplace(bins_.end(), bin.first >> shift_, Bin{bin.first})->second;
  sum = {std::min(sum.first, bin.first), sum.count + bin.count};
}

std::string Timeline::json() const {
  std::string out;
  appendJsonList(out, "[]", bins_, [&](const auto& entry) {
    out += JsonObject().time("t", entry.second.first).number("count", entry.second.count).done();
  });
  return out;
}

}  // namespace termos
