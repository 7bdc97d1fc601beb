#pragma once

#include "traces/captures/address_book.h"
#include "traces/instant_batcher.h"

namespace termos {

/// Interns names. A decoder's are the same few literals each time, so where one lies finds it faster than a hash.
class DecodedNames {
 public:
  explicit DecodedNames(Symbols& symbols) : symbols_(symbols) { recent_.fill(NameId::None); }

  NameId intern(std::string_view name) {
    NameId& id = recent_[std::bit_cast<std::uintptr_t>(name.data()) % recent_.size()];
    if (id == NameId::None || symbols_.name(id) != name) id = symbols_.internName(name);
    return id;
  }

 private:
  Symbols& symbols_;
  std::array<NameId, 1021> recent_{};
};

/// Makes an event of each message that a decoder finds in a captured datagram.
class CapturedDatagram final : public IpDatagram {
 public:
  struct Context {
    AddressBook& book;
    Symbols& symbols;
    DecodedNames& names;
    InstantBatcher& events;
  };

  /// `event` is what the messages share, with the id of the first. An `interface` of 0 is not known.
  CapturedDatagram(Context context, const Event& event, std::uint32_t interface, const IpHeader& header,
                   ByteReader udpPayload, const IpAddress& arrivalAddress)
      : IpDatagram(header, udpPayload, arrivalAddress), context_(context), event_(event), interface_(interface) {}

  client::Node ownerOf(const IpAddress& address) override;
  void message(std::string_view name, client::Fields fields) override;

  std::int64_t messages() const { return messages_; }

 private:
  Value keep(const client::Value& value);

  Context context_;
  Event event_;
  std::uint32_t interface_;
  std::int64_t messages_ = 0;
};

}  // namespace termos
