// Run as the COMMAND of `termos watch alarm.termos --verdicts FIFO`: times each alert from the promise that completes
// its instant, then a bare ZeroMQ round trip between two processes at the same pace. Writes both as JSON.

#include <fmt/os.h>
#include <sys/wait.h>
#include <termos/client.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>
#include <vector>
#include <zmq.hpp>

namespace {

using Clock = std::chrono::steady_clock;

constexpr int kInstants = 5000;
constexpr int kEventsPerInstant = 100;
constexpr std::chrono::milliseconds kPace(1);

/// Calls `prepare` and times `exchange` once per tick; gives the median and the 99th percentile in microseconds.
template <typename Prepare, typename Exchange>
std::string timeEach(Prepare prepare, Exchange exchange) {
  constexpr int kWarmUp = 100;
  std::vector<double> samples;
  Clock::time_point next;
  for (int tick = 0; tick < kWarmUp + kInstants; ++tick) {
    if (tick <= kWarmUp) next = Clock::now();
    std::this_thread::sleep_until(next += kPace);
    prepare(tick);
    const Clock::time_point start = Clock::now();
    exchange(tick);
    if (tick >= kWarmUp) samples.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
  }
  std::ranges::sort(samples);
  return fmt::format(R"({{"p50":{},"p99":{}}})", samples[kInstants / 2], samples[kInstants * 99 / 100]);
}

std::string timeRoundTrips(const std::string& endpoint) {
  const pid_t echo = fork();
  zmq::context_t context;
  zmq::socket_t socket(context, zmq::socket_type::dealer);
  zmq::message_t message;
  if (echo == 0) {
    socket.bind(endpoint);
    while (socket.recv(message) && !message.empty()) socket.send(message, zmq::send_flags::none);
    _exit(0);
  }
  socket.connect(endpoint);
  std::string result = timeEach([](int) {},
                                [&](int) {
                                  socket.send(zmq::str_buffer("ping"));
                                  if (!socket.recv(message)) throw std::runtime_error("no echo");
                                });
  socket.send(zmq::str_buffer(""));
  waitpid(echo, nullptr, 0);
  return result;
}

std::string timeAlerts(std::istream& verdicts) {
  termos::Client monitor("latency");
  std::string line;
  return timeEach(
      [&](int tick) {
        for (int node = 0; node < kEventsPerInstant; ++node) {
          monitor.action(tick * kPace, node, "report", {{"healthy", node != kEventsPerInstant - 1}});
        }
      },
      [&](int tick) {
        monitor.promise(tick * kPace);
        do {
          if (!std::getline(verdicts, line)) throw std::runtime_error("no alert");
        } while (line.find(R"("verdict":"fail")") == std::string::npos);
      });
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: bench-latency FIFO RESULT");
  const std::string fifo = argv[1];
  std::ifstream verdicts(fifo);
  const std::string bare = timeRoundTrips("ipc://" + fifo + ".echo");
  fmt::output_file(argv[2]).print(R"({{"bare":{},"alert":{}}})", bare, timeAlerts(verdicts));
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench-latency: %s\n", error.what());
  return 2;
}
