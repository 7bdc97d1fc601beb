#include "engine/name_log.h"

namespace termos {

std::vector<SeenNames::Datum> NameLog::listed(const KindsByName& kinds) {
  std::vector<SeenNames::Datum> data;
  for (std::size_t name = 0; name < kinds.size(); ++name) {
    if (kinds[name] != 0) data.push_back({static_cast<NameId>(name), kinds[name]});
  }
  return data;
}

SeenNames NameLog::seen() const {
  SeenNames seen{.attributes = listed(attributes_), .positions = positions_};
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    const auto name = static_cast<NameId>(index);
    if (entry.isTable) seen.tables.push_back({name, EventKind::Put, listed(entry.rowFields)});
    if (entry.isLinkLabel) seen.linkLabels.push_back(name);
    for (const EventKind kind : {EventKind::Send, EventKind::Receive, EventKind::Action}) {
      const std::size_t place = indexOf(kind) - indexOf(EventKind::Send);
      if (entry.cameAs[place]) seen.messages.push_back({name, kind, listed(entry.fields[place])});
    }
  }
  return seen;
}

}  // namespace termos
