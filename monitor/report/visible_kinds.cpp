#include "report/visible_kinds.h"

namespace termos {

Kinds visibleKinds(const Expression& expression) {
  using Kind = Expression::Kind;
  const std::vector<Expression>& operands = expression.operands;
  switch (expression.kind) {
    case Kind::Constant:
      return kindsOf(*expression.constant);
    case Kind::RoleId:
    case Kind::PeerOf:
      return kNodeKinds;
    case Kind::Distance:
    case Kind::Hops:
    case Kind::Bearing:
    case Kind::Sum:
      return kNumberKind;
    case Kind::Neighbours:
    case Kind::List:
    case Kind::Keys:
    case Kind::Nodes:
    case Kind::Select:
    case Kind::Closure:
      return kSetKind;
    case Kind::Variable:
    case Kind::Member:
    case Kind::Field:
    case Kind::Attribute:
    case Kind::RowField:
    case Kind::TimeOf:
      return kAllKinds;
    case Kind::If:
      return visibleKinds(operands[1]) | visibleKinds(operands[2]);
    case Kind::Bind:
      return visibleKinds(operands.back());
    case Kind::Apply:
      return resultKinds(expression.operation, visibleKinds(operands.front()),
                         operands.size() > 1 ? visibleKinds(operands.back()) : kDataKinds);
    default:
      return kBooleanKind;
  }
}

}  // namespace termos
