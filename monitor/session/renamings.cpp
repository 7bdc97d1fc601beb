#include "session/renamings.h"

#include "core/error.h"
#include "session/installation.h"
#include "traces/mapping/mapping.h"

namespace termos {

std::vector<std::shared_ptr<const Mapping>> loadRenamings(const std::vector<std::string>& names) {
  std::vector<std::shared_ptr<const Mapping>> mappings;
  for (const std::string& name : names) {
    if (mappings.emplace_back(loadMapping(name, mappingsFolder()))->format == Mapping::Format::None) continue;
    throw Error(name +
                ": this mapping reads files, and a live run can only be renamed; to check a log as it is written, "
                "pipe it into `termos replay --trace -` or `termos publish -`");
  }
  return mappings;
}

}  // namespace termos
