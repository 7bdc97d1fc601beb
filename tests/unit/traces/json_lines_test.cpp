#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>

#include "core/error.h"
#include "io/json.h"
#include "support/files.h"
#include "traces/open_trace.h"

namespace termos::testing {
namespace {

/// The events as the writer spells them, then the error if there was one.
std::string reread(std::string_view trace, const TraceOptions& options = {}) {
  const TemporaryFolder folder;
  Symbols symbols;
  std::string text;
  try {
    const std::unique_ptr<EventSource> source = openTrace(folder.write("trace", trace), symbols, options);
    for (Batch batch; source->next(batch);) {
      for (const Event& event : batch.events) {
        appendJsonEvent(text, event, symbols);
        text += '\n';
      }
    }
  } catch (const Error& error) {
    text += std::string_view(error.what()).substr(folder.path().string().size() + 1);
  }
  return text;
}

std::string fieldsAfterReading(std::string_view fields) {
  const std::string head = R"({"t":0,"event":"action","node":1,"name":"x","fields":)";
  const std::string line = reread(fmt::format("{}{}}}", head, fields));
  return line.starts_with(head) ? line.substr(head.size(), line.size() - head.size() - 2) : line;
}

constexpr std::string_view kEveryKind =
    R"({"t":-1,"event":"position","node":"a","x":10.5,"y":0,"z":-2,"attrs":{"speed":13.9}}
{"t":0,"event":"node","node":"a","attrs":{"type":"car","on":true}}
{"t":1,"event":"link","node":"a","peer":2,"label":"safe"}
{"t":1.5,"event":"send","node":"a","name":"req","id":17,"peer":2,"fields":{"seq":4,"members":[2,"a"]}}
{"t":1.502,"event":"receive","node":2,"name":"req","id":"m\"1","peer":"a"}
{"t":1.6,"event":"action","node":2,"name":"é","fields":{"view":3.0}}
{"t":1.7,"event":"put","node":"a","name":"route","key":"d","fields":{"next":2,"via":[2,"b"]}}
{"t":1.7,"event":"put","node":"a","name":"seen","key":true}
{"t":1.8,"event":"erase","node":"a","name":"route","key":2.5}
{"t":2,"event":"unlink","node":"a","peer":2}
{"t":3,"event":"leave","node":"a"}
{"t":1700000000.000000001,"event":"tick"}
)";

TEST_CASE("every kind of event is read and written exactly") { CHECK(reread(kEveryKind) == kEveryKind); }

TEST_CASE("an update is written with its key apart from its fields") {
  Symbols symbols;
  const NodeId node = symbols.internNode(Value::integer(1));
  const NameId name = symbols.internName("route");
  const std::vector<Field> fields = {{symbols.internName(""), Value::integer(9)},
                                     {symbols.internName("next"), Value::integer(4)}};
  const auto written = [&](EventKind kind, std::span<const Field> given) {
    Event event{.kind = kind, .node = node, .name = name, .fields = given};
    if (kind == EventKind::RowUpdate) event.id = Value::integer(9);
    std::string text;
    appendJsonEvent(text, event, symbols);
    return text;
  };
  const std::string head = R"({"t":0,"event":"update","node":1,"name":"route")";
  CHECK(written(EventKind::RowUpdate, fields) == head + R"(,"key":9,"fields":{"next":4}})");
  CHECK(written(EventKind::RowUpdate, std::span(fields).first(1)) == head + R"(,"key":9})");
  CHECK(written(EventKind::Update, std::span(fields).last(1)) == head + R"(,"fields":{"next":4}})");
}

TEST_CASE("a byte-order mark and CRLF and blank lines change nothing") {
  std::string saved = "\xef\xbb\xbf\r\n";
  for (const std::string& line : splitLines(kEveryKind)) saved += " " + line + "\t\r\n\r\n";
  CHECK(reread(saved) == kEveryKind);
  CHECK(reread(kEveryKind.substr(0, kEveryKind.size() - 1)) == kEveryKind);
}

TEST_CASE("keys come in any order and what is optional or unknown may be anything") {
  CHECK(
      reread(
          R"({ "peer" : 7.0, "more": {"t":[9,{}]}, "n\u006fde": "8", "name": [], "label": null, "event": "link", "t": 1e-3 })") ==
      R"({"t":0.001,"event":"link","node":8,"peer":7,"label":"link"})"
      "\n");
  CHECK(reread(R"({"t":"2","event":"position","node":"007","x":"1.5","y":1e2,"z":null,"attrs":null,"fields":3})") ==
        R"({"t":2,"event":"position","node":"007","x":1.5,"y":100})"
        "\n");
}

TEST_CASE("fields follow the language's values") {
  CHECK(fieldsAfterReading(R"({"a":null,"b":{"c":1},"d":[[1]],"e":[1,null],"f":[]})") == R"({"f":[]})");
  CHECK(fieldsAfterReading(R"({"s":["b","7",7.0,"\u00e9","b"]})") == R"({"s":[7,"b","é"]})");
  CHECK(fieldsAfterReading(R"({"a":1,"b":2,"a":3,"b":null})") == R"({"a":3})");
  CHECK(fieldsAfterReading(R"({"hash":18446744073709551615})") == R"({"hash":"18446744073709551615"})");
}

TEST_CASE("a bad line is named with its cause") {
  const std::vector<std::pair<std::string_view, std::string_view>> cases = {
      {R"({"t":0.5,"event":"tick"})", "time goes back, from 1 to 0.5"},
      {R"({"event":"tick"})", R"("t" is missing)"},
      {R"({"t":"noon","event":"tick"})", R"("t" must be a time in seconds)"},
      {R"({"t":1700000000000,"event":"tick"})", R"("t" must be a time in seconds)"},
      {R"({"t":1,"event":"recv","node":1})", R"("event" must be position, node,)"},
      {R"({"t":1,"event":"leave","node":1.5})", R"("node" must be a node's id)"},
      {R"({"t":1,"event":"link","node":1,"peer":"1"})", R"("peer" must be another node)"},
      {R"({"t":1,"event":"position","node":1,"x":0})", R"("y" is missing)"},
      {R"({"t":1,"event":"position","node":1,"x":"inf","y":0})", R"("x" must be a number)"},
      {R"({"t":1,"event":"position","node":1,"x":NaN,"y":0})", R"(not valid JSON: "x" holds no)"},
      {R"({"t":1,"event":"node","node":1,"attrs":{"v":1e999}})", R"(not valid JSON: "v" holds no)"},
      {R"({"t":1,"event":"leave","node":007})", R"(not valid JSON: "node" holds no)"},
      {R"({"t":1,"event":"send","node":1})", R"("name" is missing)"},
      {R"({"t":1,"event":"send","node":1,"name":"m","id":{}})", R"("id" must be text or a number, not an object)"},
      {R"({"t":1,"event":"send","node":1,"name":"m","fields":[1]})", R"("fields" must be an object, not a list)"},
      {R"({"t":1,"event":"put","node":1,"key":1})", R"("name" is missing)"},
      {R"({"t":1,"event":"put","node":1,"name":"r"})", R"("key" is missing)"},
      {R"({"t":1,"event":"erase","node":1,"name":"r","key":null})", R"("key" is missing)"},
      {R"({"t":1,"event":"put","node":1,"name":"r","key":[1]})",
       R"("key" must be text, a number, true or false, not a list)"},
      {R"({"t":1,"event":"put","node":1,"name":"link","key":2})", R"(the table "link" is built in)"},
      {R"({"t":1,"event":"erase","node":1,"name":"link","key":2})", R"(the table "link" is built in)"},
      {R"({"t":1,"event":"update","node":1,"name":"speed"})", R"("event" must be position, node,)"},
      {R"({"t":1,"event":"tick"}{"t":2,"event":"tick"})", "more follows the event"},
      {R"({"t":1,"event":"tick"},)", "a comma follows"},
      {R"({"t":1,"event":"ti)", "the event does not end with its line"},
      {R"({'t':1})", "not valid JSON: expected a key in double quotes"},
      {R"([{"t":1,"event":"tick"}])", "this is a JSON list"},
      {"{\"t\":1,\"event\":\"leave\",\"node\":\"\xe9\"}", "the line is not UTF-8"},
  };
  for (const auto& [line, cause] : cases) {
    CHECK_CONTAINS(reread(fmt::format("{}\n\n{}\n", R"({"t":1,"event":"tick"})", line)),
                   fmt::format("trace:3: {}", cause));
  }
}

TEST_CASE("a file of another kind says so") {
  CHECK_CONTAINS(reread("\n<html>\n"), "trace:2: this is a web page");
  CHECK_CONTAINS(reread("\xff\xfe{"), "UTF-16");
  CHECK_CONTAINS(reread("<html>\n", {.format = "jsonl"}), "trace:1: expected an event");
}

TEST_CASE("limits name their flags") {
  CHECK_CONTAINS(reread(kEveryKind, {.maxLineBytes = 90}),
                 "trace:4: the line is longer than 90 bytes; --max-line-size");
  CHECK_CONTAINS(reread("{" + std::string(1 << 20, ' '), {.maxLineBytes = 1000}), "trace:1: the line is longer");
  const std::string tick = "{\"t\":0,\"event\":\"tick\"}\n";
  CHECK(reread(tick + tick, {.limits = {.instantEvents = 2}}) == tick + tick);
  CHECK_CONTAINS(reread(tick + tick + tick, {.limits = {.instantEvents = 2}}), "trace:3: more than 2 events at time 0");
}

TEST_CASE("batches hold whole instants and own their text") {
  std::mt19937 random(1);
  std::string trace;
  for (int time = 0; time < 300; ++time) {
    for (auto count = time % 100 == 50 ? 6000 : random() % 80; count > 0; --count) {
      trace += fmt::format(R"({{"t":{0},"event":"node","node":1,"attrs":{{"at":"t{0}"}}}})"
                           "\n",
                           time);
    }
  }
  const TemporaryFolder folder;
  Symbols symbols;
  std::unique_ptr<EventSource> source = openTrace(folder.write("trace", trace), symbols);
  std::string text;
  Time promise = kBeforeAll;
  std::vector<Batch> batches;
  for (Batch batch; source->next(batch);) batches.push_back(batch);
  source.reset();
  CHECK(batches.size() > 3);
  for (Batch& batch : batches) {
    CHECK(batch.events.front().time > promise);
    CHECK(batch.events.back().time <= batch.promise);
    promise = batch.promise;
    for (const Event& event : batch.events) {
      appendJsonEvent(text, event, symbols);
      text += '\n';
    }
    batch.clear();
  }
  CHECK(promise == 299 * kSecond);
  CHECK((text == trace));
}

TEST_CASE("a line with a byte changed is refused or gives an event that survives writing") {
  std::mt19937 random(2);
  const std::vector<std::string> lines = splitLines(kEveryKind);
  const std::string_view bytes = "{}[]\",:\\ 0e-.n";
  for (int round = 0; round < 1500; ++round) {
    std::string line = lines[random() % lines.size()];
    line[random() % line.size()] = bytes[random() % bytes.size()];
    const std::string once = reread(line);
    if (!once.starts_with("trace:1: ")) CHECK_MESSAGE(reread(once) == once, line);
  }
}

}  // namespace
}  // namespace termos::testing
