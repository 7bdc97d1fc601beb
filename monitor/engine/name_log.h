#pragma once

#include <vector>

#include "engine/engine.h"

namespace termos {

/// Notes the names that the input shows.
class NameLog {
 public:
  /// Fields are noted only for these messages.
  void attendTo(NameId message) { entry(message).attended = true; }

  void note(const Event& event) {
    if (isStepEvent(event.kind)) {
      Entry& message = entry(event.name);
      message.kinds |= 1U << (indexOf(event.kind) - indexOf(EventKind::Send));
      if (message.attended) noteFields(message, event);
    } else if (event.kind == EventKind::Link) {
      entry(event.name).isLinkLabel = true;
    } else {
      positions_ = positions_ || event.kind == EventKind::Position;
      for (const Field& attribute : event.fields) entry(attribute.name).isAttribute = true;
    }
  }

  SeenNames seen() const;

 private:
  struct alignas(32) Entry {
    unsigned kinds = 0;
    bool attended = false;
    bool isAttribute = false;
    bool isLinkLabel = false;
    std::vector<std::uint8_t> fields;  ///< By name.
  };

  Entry& entry(NameId name) {
    if (entries_.size() <= indexOf(name)) [[unlikely]]
      entries_.resize(indexOf(name) + 1);
    return entries_[indexOf(name)];
  }
  static void noteFields(Entry& message, const Event& event) {
    for (const Field& field : event.fields) {
      if (message.fields.size() <= indexOf(field.name)) message.fields.resize(indexOf(field.name) + 1);
      message.fields[indexOf(field.name)] = 1;
    }
  }

  std::vector<Entry> entries_;  ///< By name.
  bool positions_ = false;
};

}  // namespace termos
