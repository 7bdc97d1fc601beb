// `flatc --conform` misses a struct that grew and a last field that was deleted, so this compares layouts itself.

#include <doctest/doctest.h>
#include <flatbuffers/idl.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "recording/run_message.h"
#include "stream/decoder.h"
#include "support/files.h"
#include "support/sample_stream.h"
#include "wire/frames.h"

namespace termos::testing {
namespace {

using Facts = std::set<std::string>;

std::string describe(const flatbuffers::Type& type) {
  return fmt::format("{}/{}/{}{}", static_cast<int>(type.base_type), static_cast<int>(type.element),
                     type.struct_def != nullptr ? type.struct_def->name : "",
                     type.enum_def != nullptr ? type.enum_def->name : "");
}

void parse(flatbuffers::Parser& parser, const std::string& text, const std::string& folder) {
  std::array<const char*, 2> includes = {folder.c_str(), nullptr};
  REQUIRE_MESSAGE(parser.Parse(text.c_str(), includes.data()), parser.error_);
}

/// What bytes that are already written rely on.
Facts layoutOf(const std::string& text, const std::string& folder) {
  flatbuffers::Parser parser;
  parse(parser, text, folder);
  Facts facts = {"root " + parser.root_struct_def_->name + " " + parser.file_identifier_};
  for (const flatbuffers::StructDef* record : parser.structs_.vec) {
    const std::vector<flatbuffers::FieldDef*>& fields = record->fields.vec;
    if (record->fixed) facts.insert(fmt::format("struct {} has {} fields", record->name, fields.size()));
    facts.insert(
        fmt::format("{} requires {}", record->name, std::ranges::count_if(fields, &flatbuffers::FieldDef::IsRequired)));
    for (const flatbuffers::FieldDef* field : fields) {
      facts.insert(fmt::format("{}.{} at {}: {} = {}", record->name, field->name, field->value.offset,
                               describe(field->value.type), field->value.constant));
    }
  }
  for (const flatbuffers::EnumDef* choice : parser.enums_.vec) {
    for (const flatbuffers::EnumVal* value : choice->Vals()) {
      facts.insert(fmt::format("{}.{} = {}", choice->name, value->name, value->GetAsInt64()));
    }
  }
  return facts;
}

std::string broken(const Facts& before, const Facts& now) {
  std::string lost;
  for (const std::string& fact : before) lost += now.contains(fact) ? "" : fact + "\n";
  return lost;
}

TEST_CASE("the schemas have only grown since each format version") {
  const std::string now = sourcePath("schemas");
  for (std::uint32_t version = 1; version <= kLatestFormat; ++version) {
    const std::string then = sourcePath(fmt::format("tests/unit/recording/format{}", version));
    for (const char* name : {"/events.fbs", "/wire.fbs", "/recording.fbs"}) {
      CHECK(broken(layoutOf(readFile(then + name), then), layoutOf(readFile(now + name), now)) == "");
    }
  }
}

TEST_CASE("the protocol page's example is the event that it says") {
  const std::string page = readFile(sourcePath("docs/protocol.md"));
  const std::size_t start = page.find(R"({"body_type")");
  const std::string folder = sourcePath("schemas");
  flatbuffers::Parser parser;
  parse(parser, readFile(folder + "/wire.fbs") + page.substr(start, page.find("```", start) - start), folder);
  wire::Verifier verifier;
  const wire::Frame* frame = wire::openFrame(verifier, wire::view(parser.builder_));
  REQUIRE(frame != nullptr);
  Symbols symbols;
  Batch batch;
  Decoder(symbols, {}).decode(*frame->body_as_Data()->events(), parser.builder_.GetSize(), batch);
  CHECK_CONTAINS(page, linesOf(batch.events, symbols).at(0));
}

TEST_CASE("the comparison of schemas tells growth from breakage") {
  const auto layout = [](std::string_view members, std::string_view fields) {
    return layoutOf(fmt::format("struct S {{ {} }} table T {{ {} }} root_type T;", members, fields), ".");
  };
  const Facts before = layout("x: int;", "a: int; b: S;");
  CHECK(broken(before, layout("x: int;", "a: int; b: S; c: string;")) == "");
  CHECK(broken(before, layout("x: int; y: int;", "a: int; b: S;")) != "");
  for (const char* fields :
       {"a: int;", "b: S; a: int;", "a: long; b: S;", "a: int = 1; b: S;", "a: int; b: S; c: S (required);"}) {
    CHECK(broken(before, layout("x: int;", fields)) != "");
  }
}

}  // namespace
}  // namespace termos::testing
