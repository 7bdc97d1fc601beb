#include "core/value.h"

#include <doctest/doctest.h>

#include <vector>

#include "core/operations.h"
#include "core/symbols.h"

namespace termos {

TEST_CASE("only plainly spelt integers are integers") {
  CHECK(Value::text("7") == Value::integer(7));
  CHECK(Value::text("-7") == Value::real(-7.0));
  for (const char* text : {"007", "-0", "+7", "7 ", "7.0", "", "9223372036854775808"}) {
    CHECK_MESSAGE(Value::text(text).kind() == Value::Kind::Text, text);
  }
}

TEST_CASE("numbers compare exactly and equal ones hash alike") {
  CHECK(Value::integer((1LL << 53) + 1) > Value::real(0x1p53));
  CHECK(Value::integer(INT64_MAX) < Value::real(0x1p63));
  CHECK(Value::real(7.0).hash() == Value::integer(7).hash());
  CHECK(Value::real(-0.0) == Value::integer(0));
  CHECK(Value::boolean(true) != Value::integer(1));
}

TEST_CASE("an owned set outlives what it was made from") {
  OwnedValue kept;
  {
    const std::string text(40, 'a');
    std::vector members = {Value::text(text), Value::real(7.0), Value::text("7")};
    kept = OwnedValue(Value::set(members));
  }
  CHECK(formatValue(*kept) == "[7, \"" + std::string(40, 'a') + "\"]");
}

TEST_CASE("mod takes the sign of its divisor") {
  Calculator calculator;
  CHECK(calculator.apply(Operation::Modulo, Value::integer(-1), Value::integer(360)) == Value::integer(359));
  CHECK(calculator.apply(Operation::Modulo, Value::real(1.5), Value::integer(-1)) == Value::real(-0.5));
  CHECK(calculator.apply(Operation::Modulo, Value::integer(INT64_MIN), Value::integer(-1)) == Value::integer(0));
}

TEST_CASE("scaling a duration loses no digits") {
  Calculator calculator;
  const Value epoch = Value::duration(1'700'000'000'123'456'789);
  CHECK(calculator.apply(Operation::Multiply, Value::real(0.5), epoch).asDuration() == 850'000'000'061'728'395);
  CHECK(calculator.apply(Operation::Divide, epoch, Value::real(-2.0)).asDuration() == -850'000'000'061'728'395);
  CHECK(calculator.apply(Operation::Multiply, epoch, Value::real(1e-300)).asDuration() == 0);
}

TEST_CASE("a real scales a duration as it is written") {
  Calculator calculator;
  const auto scaled = [&](Operation operation, Duration duration, double real) {
    return calculator.apply(operation, Value::duration(duration), Value::real(real)).asDuration();
  };
  CHECK(scaled(Operation::Multiply, kSecond, 1700000000.1) == 1'700'000'000'100'000'000);
  CHECK(scaled(Operation::Multiply, kSecond, -1700000000.123456) == -1'700'000'000'123'456'000);
  CHECK(scaled(Operation::Multiply, 1'700'000'000'123'456'789, 0.1) == 170'000'000'012'345'679);
  CHECK(scaled(Operation::Multiply, 5, 0.3) == 2);
  CHECK(scaled(Operation::Divide, -1, 0.4) == -3);
  CHECK(scaled(Operation::Divide, 6'000'000'000'000'000'000, 1.2e19) == 1);
  CHECK(scaled(Operation::Multiply, 1, 0x1p60) == Duration{1} << 60);
  CHECK(calculator.apply(Operation::Multiply, Value::duration(0), Value::real(1e300)) == Value::duration(0));
}

TEST_CASE("a quotient of durations or integers is the nearest real") {
  Calculator calculator;
  const auto quotient = [&](Value left, Value right) { return calculator.apply(Operation::Divide, left, right); };
  CHECK(quotient(Value::duration(1'700'000'000'123'000'000), Value::duration(kSecond)) == Value::real(1700000000.123));
  CHECK(quotient(Value::integer(1'700'000'000'123'000'000), Value::integer(-kSecond)) == Value::real(-1700000000.123));
  CHECK(quotient(Value::integer(INT64_MIN), Value::integer(-1)) == Value::real(0x1p63));
  CHECK(quotient(Value::integer(0), Value::integer(INT64_MAX)) == Value::real(0));
  CHECK(quotient(Value::duration(1), Value::duration(0)).isMissing());
}

TEST_CASE("overflow, division by zero and wrong kinds are evaluation errors") {
  Calculator calculator;
  CHECK(calculator.apply(Operation::Add, Value::integer(INT64_MAX), Value::integer(1)).isMissing());
  CHECK(calculator.apply(Operation::Abs, Value::integer(INT64_MIN)).isMissing());
  CHECK(calculator.apply(Operation::Divide, Value::duration(kSecond), Value::real(1e-300)).isMissing());
  CHECK(calculator.apply(Operation::Divide, Value::integer(1), Value::integer(0)).isMissing());
  CHECK(calculator.apply(Operation::Less, Value::text("a"), Value::text("b")).isMissing());
  CHECK(calculator.error() == "'<' cannot take text and text");
}

TEST_CASE("a node's id is interned once, however it is spelt") {
  Symbols symbols;
  for (int i = -50; i < 50; ++i) CHECK(indexOf(symbols.internNode(Value::integer(i))) == i + 50);
  CHECK(symbols.node(symbols.internNode(Value::text("7"))) == Value::integer(7));
  CHECK(indexOf(symbols.internNode(Value::text("07"))) == 100);
}

}  // namespace termos
