#include "ruletest/test_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/error.h"
#include "inspect/event_lines.h"
#include "io/input.h"
#include "language/suggest.h"
#include "traces/json_event.h"
#include "traces/line_source.h"

namespace termos::ruletest {
namespace {

class TestFileReader {
 public:
  void read(std::string_view line, std::size_t number) {
    line_ = number;
    LineScanner words(line);
    if (words.atEnd()) return;
    if (line.find('\0') != line.npos) throw Error("the line is not UTF-8; save the file in that encoding");
    if (words.takeKeyword("test")) {
      begin(Block::Test, words);
    } else if (words.takeKeyword("fixture")) {
      begin(Block::Fixture, words);
    } else {
      readContent(words);
    }
    current_.lastLine = number;
  }

  std::vector<Test> finish() {
    closeBlock();
    return std::move(tests_);
  }

 private:
  enum class Block : std::uint8_t { Top, Fixture, Test };

  void begin(Block block, LineScanner& words) {
    closeBlock();
    block_ = block;
    current_ = block == Block::Test ? top_ : Test();
    current_.line = line_;
    if (words.atEnd()) words.refuse("a title");
    current_.title = words.restAsText();
    if (current_.title.ends_with('{')) throw Error("no braces are needed: it lasts up to the next `test` or `fixture`");
    if (!titles_.emplace(block, current_.title).second) {
      throw Error(fmt::format("the title \"{}\" is taken already", current_.title));
    }
    reached_ = kBeforeAll;
    given_.clear();
    expected_.clear();
  }

  void closeBlock() {
    current_.events.insert(current_.events.begin(), given_.begin(), given_.end());
    std::ranges::stable_sort(current_.events, {}, &WrittenEvent::time);
    if (block_ == Block::Top) top_ = current_;
    if (block_ == Block::Fixture) fixtures_[current_.title] = current_;
    if (block_ == Block::Test) tests_.push_back(current_);
  }

  void readContent(LineScanner& words) {
    if (words.takeKeyword("scenarios")) {
      if (words.atEnd()) words.refuse("a file, a folder or a pack");
      current_.scenarios.push_back(words.restAsText());
    } else if (words.peekWord().starts_with("--")) {
      const std::string name = words.text("a flag");
      words.take('=');
      current_.flags.push_back({name, words.restAsText(), line_});
    } else if (words.takeKeyword("given")) {
      takeFixture(words.restAsText());
    } else if (words.takeKeyword("expect")) {
      addExpectation(words);
    } else if (words.rest().starts_with('{')) {
      addEvent(std::string(words.rest()));
    } else if (parseTypedTime(words.peekWord())) {
      for (std::string& json : eventLineAsJson(words.rest(), fmt::format("line-{}", line_))) addEvent(std::move(json));
    } else {
      words.refuse(
          "`test`, `fixture`, `given`, `expect`, `scenarios`, a --flag, or an event that begins with its time");
    }
  }

  void takeFixture(const std::string& title) {
    const auto found = fixtures_.find(title);
    if (found == fixtures_.end()) {
      std::vector<std::string> known;
      for (const auto& fixture : fixtures_) known.push_back(fixture.first);
      const std::optional<std::string> meant = likelyMeant(title, known);
      throw Error(fmt::format("there is no fixture \"{}\" above this line{}", title,
                              meant ? fmt::format("; did you mean \"{}\"?", *meant) : ""));
    }
    const Test& fixture = found->second;
    current_.scenarios.insert(current_.scenarios.end(), fixture.scenarios.begin(), fixture.scenarios.end());
    current_.flags.insert(current_.flags.end(), fixture.flags.begin(), fixture.flags.end());
    given_.insert(given_.end(), fixture.events.begin(), fixture.events.end());
  }

  void addExpectation(LineScanner& words) {
    if (block_ != Block::Test) throw Error("`expect` belongs in a test, below a line such as: test \"its title\"");
    Expectation expectation = readExpectation(words);
    words.expectEnd();
    expectation.line = line_;
    // One verdict would meet both lines.
    if (const std::string wanted = expectation.wanted.written(); !expected_.insert(wanted).second) {
      throw Error(fmt::format("this is expected twice; for two such verdicts write one line, `expect 2 {}`", wanted));
    }
    current_.expectations.push_back(std::move(expectation));
  }

  void addEvent(std::string json) {
    if (block_ == Block::Top) throw Error("an event belongs in a test, below a line such as: test \"its title\"");
    const std::string padded = json + std::string(Input::kPadding, ' ');
    arena_.reset();
    const Time time = parse_(std::string_view(padded).substr(0, json.size()), arena_).time;
    if (time < reached_) {
      throw Error(fmt::format("time goes back, from {} to {}", formatSeconds(reached_), formatSeconds(time)));
    }
    reached_ = time;
    current_.events.push_back({std::move(json), time});
  }

  Symbols symbols_;
  Arena arena_;
  JsonEventParser parse_ = makeJsonEventParser(symbols_);
  std::size_t line_ = 0;
  Test top_;  ///< What stands before the first test or fixture.
  std::map<std::string, Test> fixtures_;
  std::vector<Test> tests_;
  std::set<std::pair<Block, std::string>> titles_;

  // Of the block that is being read.
  Block block_ = Block::Top;
  Test current_;
  Time reached_ = kBeforeAll;
  std::vector<WrittenEvent> given_;
  std::set<std::string> expected_;
};

}  // namespace

std::vector<std::string_view> linesOf(std::string_view text) {
  const char lineEnd = lineEndOf(text);
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find(lineEnd), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

void atLine(const std::string& path, std::size_t line, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error(fmt::format("{}:{}: {}", path, line, error.what()));
  }
}

TestFile parseTestFile(std::string path, std::string text) {
  TestFileReader reader;
  std::size_t number = 0;
  for (const std::string_view line : linesOf(text)) atLine(path, ++number, [&] { reader.read(trimmed(line), number); });
  std::vector<Test> tests = reader.finish();
  if (tests.empty()) throw Error(path + ": there is no test in it");
  return {std::move(path), std::move(text), std::move(tests)};
}

TestFile readTestFile(const std::string& path) {
  Input input(path);
  while (input.read(Input::kPatience) != Input::Arrival::End) {
  }
  return parseTestFile(path, std::string(input.bytes()));
}

}  // namespace termos::ruletest
