#pragma once

// ns-3 keeps the tables of AODV, DSDV and RIPng private. Printing them is slow, and leaves out AODV's sequence numbers.
// C++ checks no access in the arguments of an explicit instantiation, so that is how the helper reaches them. If ns-3
// renames a member, the build fails.

namespace termos {

/// Names one private member. After `template struct Expose<Key, &Owner::member>;`, `owner.*memberOf(Key())` is it.
template <typename Owner, typename Type>
struct PrivateMember {
  using Pointer = Type Owner::*;
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
  friend Pointer memberOf(PrivateMember);
#pragma GCC diagnostic pop
};

template <typename Key, typename Key::Pointer Member>
struct Expose {
  friend typename Key::Pointer memberOf(Key) { return Member; }
};

}  // namespace termos
