#include "core/ending.h"

#include <utility>

namespace termos {

Ending EventSource::ending() const { return {}; }

void Ending::stop(InputRemark why) {
  cutOff = true;
  doubts.push_back(std::move(why));
}

}  // namespace termos
