#include "study.h"

namespace termos::testing {
namespace {

TEST_CASE("a mistake in a campaign's file is named before anything runs") {
  const std::string rules = "scenarios = ['reply.termos']\n";
  const std::string start = rules + "command = ['./sim', 'answered', '{seed}']\n";
  const std::string whole = start + "seeds = [1]\n";
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"", "name the scenarios"},
      {start + "seeds = [1", "study.toml:3: this is not TOML"},
      {whole + "timout = 5", "study.toml:4: there is no key timout here; did you mean timeout?"},
      {whole + "timeout = '5m'", "timeout is a number of seconds"},
      {whole + "strict_end = 'yes'", "strict_end is true or false"},
      {whole + "[grid]\ntimeout = 5", "timeout goes above the first [table]"},
      {whole + "[grid]\nspeed = [1, 2]", "study.toml:5: neither the command nor [set] uses {speed}"},
      {start, "{seed} has no values"},
      {start + "seeds = []", "seed has no value"},
      {start + "seeds = 20", "write seeds as a list"},
      {start + "seeds = [1, '1']", "the value 1 twice"},
      {start + "seeds = [[1]]", "a value is text in quotes"},
      {start + "seeds = { from = 5, to = 1 }", "write a range"},
      {start + "seeds = { from = 1, to = 9223372036854775807 }", "at most 100,000 runs"},
      {rules + "command = './sim {seed}'\nseeds = [1]", "as a list of words"},
      {rules + "command = ['./sim', '{sed}']\nseeds = [1]", "did you mean seed?"},
      {rules + "command = ['./sim', 'answered']\nseeds = [1, 2]", "would change nothing"},
      {rules + "command = ['sim', '{seed}']\nseeds = [1]", "is ./sim"},
      {rules + "command = ['/bin/bash', '-ec', './sim {seed}']\nseeds = [1]", "may not become shell text"},
      {whole + "only = ['replay']", "did you mean reply?"},
      {whole + "set.U = 1", "no scenario file declares this param"},
      {whole + "set.T = '{limit}'\ngrid.limit = ['1s', 'soon']", "the scenarios were refused"},
      {whole + "slurm.options = ['-p', 'long']", "--name=value"},
  };
  const Study study;
  for (const auto& [toml, message] : mistakes) {
    CAPTURE(toml);
    study.folder.write("study.toml", toml);
    const Finished done = study.campaign();
    CHECK(done.status == 2);
    CHECK_CONTAINS(done.err, message);
    CHECK_FALSE(study.has("study.campaign"));
  }
}

TEST_CASE("a file saved on Windows is read and only placeholders are replaced") {
  const Study study;
  study.folder.write("study.toml",
                     "\xEF\xBB\xBFscenarios = ['.']\r\nseeds = [7]\r\n"
                     R"(command = ['sh', '-c', './sim "${1}" 1 .', 'sh', '{"n":{seed}} {{seed}} {}'])"
                     "\r\n");
  CHECK(study.campaign().status == 1);
  CHECK(study.read("value") == R"({"n":7} {seed} {})");
  // The campaign's copies of the scenarios now lie in '.' too.
  CHECK(study.campaign().status == 1);
}

}  // namespace
}  // namespace termos::testing
