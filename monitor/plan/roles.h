#pragma once

#include <absl/container/inlined_vector.h>

#include <bit>

#include "language/scenario.h"

namespace termos {

constexpr bool contains(RoleSet roles, Role role) { return (roles & only(role)) != 0; }
constexpr bool isSubset(RoleSet part, RoleSet whole) { return (part & ~whole) == 0; }
constexpr RoleSet firstRoles(std::size_t count) { return count == kMaxRoles ? ~RoleSet{0} : (RoleSet{1} << count) - 1; }

inline absl::InlinedVector<Role, 4> rolesIn(RoleSet roles) {
  absl::InlinedVector<Role, 4> list;
  for (; roles != 0; roles &= roles - 1) list.push_back(static_cast<Role>(std::countr_zero(roles)));
  return list;
}

}  // namespace termos
