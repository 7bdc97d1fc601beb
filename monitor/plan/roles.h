#pragma once

#include <array>
#include <bit>

#include "language/scenario.h"

namespace termos {

constexpr bool contains(RoleSet roles, Role role) { return (roles & only(role)) != 0; }
constexpr bool isSubset(RoleSet part, RoleSet whole) { return (part & ~whole) == 0; }
constexpr RoleSet firstRoles(std::size_t count) { return (RoleSet{1} << count) - 1; }

/// The members of a RoleSet, in order.
class RoleList {
 public:
  explicit RoleList(RoleSet roles) {
    for (; roles != 0; roles &= roles - 1) roles_[size_++] = static_cast<Role>(std::countr_zero(roles));
  }
  const Role* begin() const { return roles_.data(); }
  const Role* end() const { return roles_.data() + size_; }
  bool empty() const { return size_ == 0; }

 private:
  std::array<Role, kMaxRoles> roles_;
  std::size_t size_ = 0;
};

inline RoleList rolesIn(RoleSet roles) { return RoleList(roles); }

}  // namespace termos
