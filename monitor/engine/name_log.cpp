#include "engine/name_log.h"

namespace termos {

SeenNames NameLog::seen() const {
  SeenNames seen{.positions = positions_};
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    const auto name = static_cast<NameId>(index);
    if (entry.isAttribute) seen.attributes.push_back(name);
    if (entry.isLinkLabel) seen.linkLabels.push_back(name);
    if (entry.kinds == 0) continue;
    seen.messages.push_back({name, entry.kinds});
    for (std::size_t field = 0; field < entry.fields.size(); ++field) {
      if (entry.fields[field] != 0) seen.messages.back().fields.push_back(static_cast<NameId>(field));
    }
  }
  return seen;
}

}  // namespace termos
