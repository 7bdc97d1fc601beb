#include <doctest/doctest.h>

#include "core/error.h"
#include "io/input.h"
#include "io/json.h"
#include "io/text.h"
#include "support/process.h"

namespace termos::testing {
namespace {

std::string readAll(std::string_view contents) {
  const TemporaryFolder folder;
  Input input(folder.write("file", contents));
  std::string bytes;
  while (input.read(Input::kPatience) != Input::Arrival::End) {
    bytes += input.bytes();
    input.consume(input.bytes().size());
  }
  return bytes;
}

std::string json(Value value) {
  std::string text;
  appendJsonValue(text, value);
  return text;
}

TEST_CASE("printable text has no control character and is UTF-8") {
  CHECK(printable("Straße 車") == "Straße 車");
  CHECK(printable("a\x1b[0m\n\x7f\xc2\x9b") == R"(a\u001b[0m\u000a\u007f\u009b)");
  CHECK(printable("\xe9t\xc3") == "\uFFFDt\uFFFD");
}

TEST_CASE("text is measured and shortened in columns") {
  CHECK(displayWidth("é車") == 3);
  CHECK(shortened("車車車", 6) == "車車車");
  CHECK(shortened("車車車", 5) == "車車…");
}

TEST_CASE("numbers are counted in words") {
  CHECK(counted(1, "event") == "1 event");
  CHECK(counted(1'234'567, "match") == "1,234,567 matches");
}

TEST_CASE("JSON values keep their kind") {
  CHECK(json(Value::real(7)) == "7.0");
  CHECK(json(Value::real(1e300)) == "1e+300");
  CHECK(json(Value::integer(INT64_MIN)) == "-9223372036854775808");
  CHECK(json(Value::text("007")) == "\"007\"");
  CHECK(json(Value::text("\"\\é\xff")) == "\"\\\"\\\\é\uFFFD\"");
}

TEST_CASE("input is the same gzipped or not and in several members") {
  std::string large;
  for (int i = 0; i < 200'000; ++i) large += std::to_string(i * 7919);
  for (const std::string& text : {std::string(), std::string("\x1f"), std::string(1 << 19, 'x'), large}) {
    const std::string packed = run({"gzip", "-1"}, text).out;
    CHECK(readAll(text) == text);
    CHECK(readAll(packed) == text);
    CHECK(readAll(packed + packed) == text + text);
  }
}

TEST_CASE("gzip data that is cut short or damaged is an error") {
  std::string packed = run({"gzip"}, "some text, some text").out;
  for (std::size_t size = 2; size < packed.size(); ++size) CHECK_THROWS_AS(readAll(packed.substr(0, size)), Error);
  packed[packed.size() - 6] ^= 1;
  CHECK_THROWS_AS(readAll(packed), Error);
}

}  // namespace
}  // namespace termos::testing
