#include "core/time.h"

#include <doctest/doctest.h>

namespace termos {

TEST_CASE("seconds are read exactly") {
  CHECK(parseTime("1.5") == 1'500'000'000);
  CHECK(parseTime("1700000000.123456789") == 1'700'000'000'123'456'789);
  CHECK(parseTime("-2e-3") == -2'000'000);
  CHECK(parseTime("+2.89083e+10", 1) == 28'908'300'000);
  CHECK(parseTime(".5", 60 * kSecond) == 30 * kSecond);
}

TEST_CASE("times round to the nearest nanosecond, ties away from zero") {
  CHECK(parseTime("0.0000000005") == 1);
  CHECK(parseTime("-0.0000000005") == -1);
  CHECK(parseTime("0.00000000049999999999999") == 0);
  CHECK(parseTime("1e-999999999") == 0);
}

TEST_CASE("what is no time is refused") {
  for (const char* text : {"", "-", ".", "1e", "1s", "nan", "1e10", "9223372036.854775807", "1e999999999"}) {
    CHECK_MESSAGE(!parseTime(text), text);
  }
}

TEST_CASE("times are written exactly and briefly") {
  CHECK(formatSeconds(3 * kSecond) == "3");
  CHECK(formatSeconds(-1'050'000'000) == "-1.05");
  CHECK(formatSeconds(1) == "0.000000001");
  CHECK(formatDuration(1'500'000) == "1.5ms");
  CHECK(formatDuration(0) == "0s");
}

}  // namespace termos
