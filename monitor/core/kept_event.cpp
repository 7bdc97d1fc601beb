#include "core/kept_event.h"

#include <memory>

namespace termos {

KeptEvent::KeptEvent(const Event& event) {
  const bool hasId = event.kind != EventKind::Position;
  std::size_t size = sizeof(Block) + event.fields.size_bytes() + (hasId ? event.id.borrowedSize() : 0);
  for (const Field& field : event.fields) size += field.value.borrowedSize();

  auto* room = static_cast<std::byte*>(::operator new(size));
  block_ = std::construct_at(reinterpret_cast<Block*>(room), Block{event});
  auto* copy = reinterpret_cast<Field*>(room + sizeof(Block));
  block_->event.fields = {copy, event.fields.size()};
  room += sizeof(Block) + event.fields.size_bytes();
  for (const Field& field : event.fields) std::construct_at(copy++, Field{field.name, field.value.copyTo(room)});
  if (hasId) block_->event.id = event.id.copyTo(room);
}

}  // namespace termos
