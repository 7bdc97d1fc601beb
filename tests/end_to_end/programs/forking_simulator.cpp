// A simulator that forks a worker while a request is open. Its argument says what the worker does.

#include <sys/wait.h>
#include <termos/client.h>
#include <unistd.h>

#include <array>
#include <string>
#include <vector>

using namespace std::chrono_literals;

namespace {

void answerCarelessly(termos::Client& client) {
  try {
    if (client) client.action(2s, "n", "answer");
  } catch (const termos::client::Error&) {
    _exit(0);
  }
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  const std::string work = argv[1];
  termos::Client client("sim", work == "own" ? std::vector<std::string>{"worker"} : std::vector<std::string>{});
  client.action(1s, "n", "ask");
  std::array<int, 2> parentEnded{};
  if (pipe(parentEnded.data()) != 0) return 1;

  if (fork() == 0) {
    if (char word = 0; work == "after-end" && read(parentEnded[0], &word, 1) != 1) return 1;
    if (work == "answer" || work == "answer-last" || work == "after-end") answerCarelessly(client);
    if (work == "end") client.end();
    if (work == "abandon") client.abandon("the worker gave up");
    if (work == "own") {
      client = termos::Client("worker", {"sim"});  // either may join first
      client.action(2s, "n", "answer");
    }
    return 0;
  }

  if (work == "after-end") client.end();
  int status = 0;
  if (write(parentEnded[1], "!", 1) != 1 || wait(&status) < 0 || status != 0) return 1;
  if (work == "exit" || work == "end" || work == "abandon") client.action(2s, "n", "answer");
  if (work != "answer-last") client.promise(10s);
  client.end();
  return 0;
} catch (const termos::client::Error&) {
  return 0;  // As careless as the worker.
}
