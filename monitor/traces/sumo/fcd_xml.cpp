#include <expat.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "io/text.h"
#include "traces/foreign_files.h"
#include "traces/formats.h"
#include "traces/line_source.h"
#include "traces/parsing/words.h"
#include "traces/sumo/fcd_steps.h"

namespace termos {
namespace {

constexpr std::string_view kGeoOption = "fcd-output.geo";
constexpr std::size_t kDeepest = 32;

/// As SUMO reads a boolean option.
bool isOn(std::string_view value) {
  const Texts spellings = wordsOf("true True TRUE 1 yes on x t");
  return std::ranges::count(spellings, value) > 0;
}

class FcdXmlReader final : public StreamSource {
 public:
  FcdXmlReader(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options)
      : StreamSource(std::move(input), options), steps_(symbols, this->options(), [this](const Event& e) { add(e); }) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), call<&FcdXmlReader::open>, call<&FcdXmlReader::close>);
    XML_SetCommentHandler(parser_.get(), call<&FcdXmlReader::readComment>);
  }

 private:
  /// Exceptions must not pass through the C library.
  template <auto Handler, typename... Arguments>
  static void call(void* reader, Arguments... arguments) {
    auto& self = *static_cast<FcdXmlReader*>(reader);
    if (self.failure_) return;
    self.bytesWithoutTag_ = 0;
    try {
      (self.*Handler)(arguments...);
    } catch (...) {
      self.failure_ = std::current_exception();
      self.failureLine_ = self.line();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  void readBytes() override {
    constexpr std::size_t kPiece = 1 << 16;
    while (!full() && !input().bytes().empty()) {
      const std::string_view piece = input().bytes().substr(0, kPiece);
      bytesWithoutTag_ += piece.size();
      if (XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), XML_FALSE) != XML_STATUS_OK) refuse();
      input().consume(piece.size());
      if (bytesWithoutTag_ > options().maxLineBytes) {
        fail(line(), fmt::format("a tag or comment is longer than {}; --max-line-size raises the limit",
                                 counted(options().maxLineBytes, "byte")));
      }
    }
  }

  void readEnd() override {
    if (XML_Parse(parser_.get(), nullptr, 0, XML_TRUE) != XML_STATUS_OK) {
      const XML_Error error = XML_GetErrorCode(parser_.get());
      const bool endsEarly =
          error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN || error == XML_ERROR_PARTIAL_CHAR;
      if (!endsEarly) refuse();
      steps_.abandonStep();
      cutOff(fmt::format("the XML is cut short at line {}; was SUMO stopped, or is it still running?", line()));
    }
    if (const auto warning = steps_.coordinates().warning()) warn(*warning);
  }

  [[noreturn]] void refuse() const {
    if (!failure_) fail(line(), fmt::format("not valid XML: {}", XML_ErrorString(XML_GetErrorCode(parser_.get()))));
    try {
      std::rethrow_exception(failure_);
    } catch (const Error& error) {
      fail(failureLine_, error.what());
    }
  }

  void open(const char* tag, const char** pairs) {
    const std::string_view name = tag;
    attributes_.clear();
    for (; *pairs != nullptr; pairs += 2) attributes_.push_back({pairs[0], pairs[1]});
    ++depth_;
    if (depth_ == 1 && name != "fcd-export") throw Error(explainXml(name));
    // Expat keeps every open tag in memory.
    if (depth_ > kDeepest) {
      throw Error(
          fmt::format("tags are nested more than {} deep, and FCD has 3 levels; are they not closed?", kDeepest));
    }
    if (name == "timestep") {
      steps_.beginStep(FcdSteps::timeOf(trimmed(attribute("time"))));
    } else if (const auto* kind = std::ranges::find(FcdSteps::kKinds, name); kind != FcdSteps::kKinds.end()) {
      steps_.addTraveller(static_cast<FcdSteps::Kind>(kind - FcdSteps::kKinds.begin()), attributes_, arena());
    } else if (name == kGeoOption && isOn(attribute("value"))) {
      steps_.coordinates().declareGeographic();
    }
  }

  void close(const char* tag) {
    if (--depth_ == 1 && std::string_view(tag) == "timestep") steps_.endStep();
  }

  /// SUMO's options stand in a comment above the data.
  void readComment(const char* comment) {
    const Texts words = wordsOf(comment, " \t\r\n<>=\"'");
    const auto option = std::ranges::find(words, kGeoOption);
    if (depth_ == 0 && words.end() - option > 2 && isOn(option[2])) steps_.coordinates().declareGeographic();
  }

  std::string_view attribute(std::string_view name) const {
    const auto found = std::ranges::find(attributes_, name, &FcdSteps::Attribute::name);
    return found == attributes_.end() ? std::string_view() : found->text;
  }

  std::size_t line() const { return XML_GetCurrentLineNumber(parser_.get()); }

  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
  FcdSteps steps_;
  std::vector<FcdSteps::Attribute> attributes_;
  std::size_t depth_ = 0;
  std::size_t bytesWithoutTag_ = 0;
  std::exception_ptr failure_;
  std::size_t failureLine_ = 0;
};

}  // namespace

bool looksLikeXml(std::string_view head, const TraceOptions& /*options*/) {
  using namespace std::string_view_literals;
  return trimmed(head).starts_with('<') || head.starts_with("\xff\xfe<\0"sv) || head.starts_with("\xfe\xff\0<"sv);
}

std::unique_ptr<EventSource> readFcdXml(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options) {
  return std::make_unique<FcdXmlReader>(std::move(input), symbols, options);
}

}  // namespace termos
