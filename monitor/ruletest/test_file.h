#pragma once

// A .test file: small traces, and the verdicts that scenarios must give on them. docs/testing-rules.md has the format.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ruletest/expectation.h"

namespace termos::ruletest {

inline constexpr std::string_view kTestExtension = ".test";

/// A flag of `termos replay`, such as {"--set", "T=2s"}.
struct Flag {
  std::string name;
  std::string value;
  std::size_t line = 0;
};

struct WrittenEvent {
  std::string json;  ///< As a line of a JSON Lines trace.
  Time time = 0;
};

/// A test, with all that it takes from the top of its file and from fixtures.
struct Test {
  std::string title;
  std::size_t line = 0;
  std::size_t lastLine = 0;            ///< That is neither blank nor a comment.
  std::vector<std::string> scenarios;  ///< As written after `scenarios`.
  std::vector<Flag> flags;
  std::vector<WrittenEvent> events;  ///< In order of time.
  std::vector<Expectation> expectations;
};

struct TestFile {
  std::string path;
  std::string text;
  std::vector<Test> tests;
};

/// Each throws Error, with the file and the line.
TestFile parseTestFile(std::string path, std::string text);
TestFile readTestFile(const std::string& path);

/// Each with its line end, which is LF, CRLF or CR.
std::vector<std::string_view> linesOf(std::string_view text);

/// Calls `work`, and puts the place before an Error that it throws.
void atLine(const std::string& path, std::size_t line, const std::function<void()>& work);

/// The test files in these files, folders and packs, each once. For a .termos file it is the one of the same name
/// beside it. Throws Error if a place has none.
std::vector<std::string> findTestFiles(const std::vector<std::string>& places);

/// The names of the scenarios in those of the places that are folders or packs.
std::vector<std::string> scenariosAt(const std::vector<std::string>& places);

/// The SCENARIO arguments of a test: what it names, else the .termos file of its file's name, else its file's folder.
std::vector<std::string> scenariosOf(const Test& test, const std::string& testPath);

/// A path that a test file gives, for use from the current folder.
std::string besideTest(const std::string& testPath, const std::string& written);

}  // namespace termos::ruletest
