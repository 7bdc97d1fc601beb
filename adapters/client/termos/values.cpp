#include <termos/values.h>

#include <algorithm>

namespace termos::client {

FieldList& FieldList::add(std::string_view name, Value value) {
  const auto known =
      std::find_if(fields_.begin(), fields_.end(), [&](const Field& field) { return field.name == name; });
  if (known != fields_.end()) {
    known->value = keep(value);
  } else {
    fields_.push_back({texts_.emplace_back(name), keep(value)});
  }
  return *this;
}

void FieldList::clear() {
  fields_.clear();
  texts_.clear();
  sets_.clear();
}

Value FieldList::keep(Value value) {
  if (value.kind() == Value::Kind::Text) return texts_.emplace_back(value.asText());
  if (value.kind() != Value::Kind::Set) return value;
  std::vector<Value>& members = sets_.emplace_back();
  for (std::size_t i = 0; i < value.memberCount(); ++i) members.push_back(keep(value.member(i)));
  return members;
}

}  // namespace termos::client
