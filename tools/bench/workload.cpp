// Writes one of the benchmark's traces to standard output.

#include "workload.h"

#include <vector>

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() >= 3 && words.size() <= 4 && std::stoi(words[1]) >= 30) {
    termos::bench::Request request{words[0], std::stoi(words[1]), std::stol(words[2])};
    request.forPeer = words.size() == 4 && words[3] == "peer";
    if (words.size() == 4 && !request.forPeer) request.names = std::stoi(words[3]);
    if (writeTorus(request) || writeShape(request)) return 0;
  }
  std::fputs(
      "usage: bench-workload reply|forward|closing NODES(30+) EVENTS [NAMES|peer]\n"
      "       bench-workload end_to_end|hub|approach|cluster|trickle NODES EVENTS\n",
      stderr);
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench-workload: %s\n", error.what());
  return 2;
}
