#pragma once

#include <cstdint>
#include <utility>

#include "core/event.h"

namespace termos {

/// A copy of an event that outlives its batch, in one allocation that all who keep it share.
class KeptEvent {
 public:
  KeptEvent() = default;
  explicit KeptEvent(const Event& event);
  KeptEvent(const KeptEvent& other) : block_(other.block_) {
    if (block_ != nullptr) ++block_->keepers;
  }
  KeptEvent(KeptEvent&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  KeptEvent& operator=(KeptEvent other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~KeptEvent() {
    if (block_ != nullptr && --block_->keepers == 0) ::operator delete(block_);
  }

  explicit operator bool() const { return block_ != nullptr; }
  const Event& operator*() const { return block_->event; }
  const Event* operator->() const { return &block_->event; }

 private:
  struct Block {
    Event event;
    std::uint64_t keepers = 1;  ///< Not atomic: for another thread, make a new KeptEvent from the event.
  };
  Block* block_ = nullptr;
};

}  // namespace termos
