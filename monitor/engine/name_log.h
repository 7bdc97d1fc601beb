#pragma once

#include <array>
#include <vector>

#include "engine/engine.h"

namespace termos {

/// Notes the names that the input shows, and the kinds of their values.
class NameLog {
 public:
  /// Fields are noted only for these messages.
  void attendTo(NameId message) { entry(message).attended = true; }

  void note(const Event& event) {
    if (isStepEvent(event.kind)) {
      Entry& message = entry(event.name);
      const std::size_t kind = indexOf(event.kind) - indexOf(EventKind::Send);
      message.cameAs[kind] = true;
      if (message.attended) noteData(message.fields[kind], event);
    } else if (event.kind == EventKind::Link) {
      entry(event.name).isLinkLabel = true;
    } else if (event.kind == EventKind::Put) {
      Entry& table = entry(event.name);
      table.isTable = true;
      noteData(table.rowFields, event);
    } else {
      positions_ = positions_ || event.kind == EventKind::Position;
      noteData(attributes_, event);
    }
  }

  SeenNames seen() const;

 private:
  /// For each name, a bit for each Value::Kind that it has had.
  using KindsByName = std::vector<std::uint16_t>;

  struct Entry {
    std::array<bool, 3> cameAs{};  ///< A send, a receive, an action; `fields` has the same order.
    bool attended = false;
    bool isLinkLabel = false;
    bool isTable = false;
    KindsByName rowFields;
    std::array<KindsByName, 3> fields;
  };

  Entry& entry(NameId name) {
    if (entries_.size() <= indexOf(name)) [[unlikely]]
      entries_.resize(indexOf(name) + 1);
    return entries_[indexOf(name)];
  }
  static void noteData(KindsByName& kinds, const Event& event) {
    for (const Field& field : event.fields) {
      if (kinds.size() <= indexOf(field.name)) makeRoom(kinds, field.name);
      kinds[indexOf(field.name)] |= 1U << indexOf(field.value.kind());
    }
  }
  [[gnu::noinline]] static void makeRoom(KindsByName& kinds, NameId name) { kinds.resize(indexOf(name) + 1); }
  static std::vector<SeenNames::Datum> listed(const KindsByName& kinds);

  std::vector<Entry> entries_;  ///< By name.
  KindsByName attributes_;
  bool positions_ = false;
};

}  // namespace termos
