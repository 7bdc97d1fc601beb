#include <doctest/doctest.h>

#include <string>

#include "core/value.h"

namespace termos {

TEST_CASE("texts of any length differ wherever one byte does") {
  for (std::size_t size = 0; size < 40; ++size) {
    const std::string text(size, 'a');
    const OwnedValue copy(Value::text(text));
    REQUIRE(Value::text(text) == *copy);
    REQUIRE(Value::text(text).hash() == copy->hash());
    REQUIRE(Value::text(text + 'a') != *copy);
    for (std::size_t place = 0; place < size; ++place) {
      std::string other = text;
      other[place] = 'b';
      REQUIRE(Value::text(other) != *copy);
      REQUIRE(Value::text(other).hash() != copy->hash());
    }
  }
}

TEST_CASE("an owned value takes longer and shorter texts, and its own") {
  OwnedValue value;
  for (const std::size_t size : {3, 24, 25, 0, 24, 100, 30, 32, 33}) {
    const std::string text(size, static_cast<char>('a' + size % 26));
    value.assign(Value::text(text));
    value.assign(*value);
    REQUIRE(value->asText() == text);
  }
  value.assign(Value::integer(7));
  CHECK(*value == Value::real(7));
}

}  // namespace termos
