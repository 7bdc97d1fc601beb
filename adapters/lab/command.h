#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace termos::lab {

struct Arguments {
  std::string file;
  std::uint64_t seed = 1;
  std::vector<std::string> assignments;
  std::string play;
  bool plan = false;
  std::string keep;
  std::string output;
  bool overwrite = false;
  std::string endpoint;
  std::string name = "lab";
  std::vector<std::string> siblings;
  bool quiet = false;
};

/// Does what the command line asks, says on standard error what went wrong, and gives the exit status.
int runCommand(const Arguments& arguments);

}  // namespace termos::lab
