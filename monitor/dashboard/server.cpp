#include "dashboard/server.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <httplib.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <climits>
#include <thread>

#include "core/error.h"
#include "dashboard/event_search.h"
#include "dashboard/open_tabs.h"
#include "dashboard/page.h"
#include "dashboard/written.h"

namespace termos {
namespace {

// The page polls and each connection serves one request, so no tab holds a thread for long.
constexpr std::size_t kThreads = 32;
constexpr time_t kPatienceSeconds = 2;
constexpr int kNiceness = 10;
constexpr std::size_t kMapNodes = 20'000;
constexpr std::size_t kMostEvents = 5000;

template <typename Number>
std::optional<Number> parseNumber(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// HOST or HOST:PORT as its two parts, without the brackets of an IPv6 address.
std::pair<std::string, std::string> splitAuthority(const std::string& authority) {
  const std::size_t colon = authority.ends_with(']') ? std::string::npos : authority.rfind(':');
  std::string host = authority.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return {host, colon == std::string::npos ? "" : authority.substr(colon + 1)};
}

bool isNumeric(const std::string& host) {
  in6_addr room{};
  return inet_pton(AF_INET, host.c_str(), &room) == 1 || inet_pton(AF_INET6, host.c_str(), &room) == 1;
}

bool isLoopback(const std::string& host) {
  return host == "localhost" || host == "::1" || (isNumeric(host) && host.starts_with("127."));
}

std::string machineName() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

struct Answer {
  int status = 200;
  std::string body;
  const char* type = "text/plain; charset=utf-8";
  std::function<void()> whenSent = [] {};
};

std::vector<std::string> valuesOf(const httplib::Request& request, const std::string& name) {
  std::vector<std::string> values;
  for (auto [entry, last] = request.params.equal_range(name); entry != last; ++entry) values.push_back(entry->second);
  return values;
}

/// Each value comes as where=NAME=VALUE.
PageFilter filterOf(const httplib::Request& request) {
  PageFilter filter{valuesOf(request, "node"), valuesOf(request, "kind"), valuesOf(request, "word"),
                    valuesOf(request, "not")};
  for (const std::string& where : valuesOf(request, "where")) {
    const std::size_t sign = std::min(where.find('='), where.size());
    filter.values.emplace_back(where.substr(0, sign), where.substr(std::min(sign + 1, where.size())));
  }
  return filter;
}

void send(Answer answer, httplib::Response& response) {
  response.status = answer.status;
  response.set_header("Cache-Control", "no-store");
  response.set_header("X-Content-Type-Options", "nosniff");
  response.set_header("Content-Security-Policy", "frame-ancestors 'none'");
  response.set_header("Cross-Origin-Resource-Policy", "same-origin");
  // httplib would compress a plain body with Brotli at its slowest.
  const auto body = std::make_shared<std::string>(std::move(answer.body));
  const auto write = [body](std::size_t at, std::size_t size, httplib::DataSink& sink) {
    return at <= body->size() && sink.write(body->data() + at, std::min(size, body->size() - at));
  };
  response.set_content_provider(body->size(), answer.type, write, [sent = answer.whenSent](bool) { sent(); });
}

}  // namespace

class DashboardServer::Implementation {
 public:
  Implementation(const Board& board, const std::string& address) : board_(board) {
    configure();
    bind(address);
    thread_ = std::thread([this] {
      // On Linux a priority belongs to one thread, and to the threads that it starts.
      setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + kNiceness);
      server_.listen_after_bind();
      done_ = true;
    });
    // stop() does nothing to a server that is not yet running, and the destructor would then wait for ever.
    while (!server_.is_running() && !done_) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  ~Implementation() {
    server_.stop();
    thread_.join();
  }

  std::string host;
  std::string url;
  OpenTabs tabs;

 private:
  void configure() {
    server_.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    // The default, SO_REUSEPORT, would let two monitors share a port.
    server_.set_socket_options([](socket_t socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
      fcntl(socket, F_SETFD, FD_CLOEXEC);
    });
    server_.set_keep_alive_max_count(1).set_keep_alive_timeout(kPatienceSeconds).set_tcp_nodelay(true);
    server_.set_read_timeout(kPatienceSeconds).set_write_timeout(kPatienceSeconds);
    server_.set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      // httplib does not check ranges against the size, and nothing here is worth resuming.
      const_cast<httplib::Request&>(request).ranges.clear();
      response.set_header("Termos-Run", board_.run());
      send(answer(request), response);
      return httplib::Server::HandlerResponse::Handled;
    });
  }

  void bind(const std::string& address) {
    const auto [name, portText] = splitAuthority(parseNumber<unsigned>(address) ? "127.0.0.1:" + address : address);
    const std::optional<std::uint16_t> wanted = parseNumber<std::uint16_t>(portText);
    if (name.empty() || !wanted) throw Error(fmt::format("--ui-address takes PORT or HOST:PORT, not '{}'", address));
    host = name;
    const int port = *wanted == 0 ? server_.bind_to_any_port(host) : server_.bind_to_port(host, *wanted) ? *wanted : -1;
    if (port < 0) {
      throw Error(
          fmt::format("cannot serve the page at {}: the port is taken, or the address is not this machine's", address));
    }
    const bool everywhere = host == "0.0.0.0" || host == "::";
    const bool bracketed = host.find(':') != std::string::npos;
    url = fmt::format("http://{}:{}/", everywhere ? machineName() : bracketed ? '[' + host + ']' : host, port);
  }

  /// Guards against DNS rebinding: another site's page can reach this port only under that site's own host name.
  bool isOwnName(const std::string& authority) const {
    const std::string name = splitAuthority(authority).first;
    if (isLoopback(name) || strcasecmp(name.c_str(), host.c_str()) == 0) return true;
    return !isLoopback(host) && (isNumeric(name) || strcasecmp(name.c_str(), machineName().c_str()) == 0);
  }

  Answer answer(const httplib::Request& request) {
    if (!isOwnName(request.get_header_value("Host"))) return {403, "This page is served at " + url + "\n"};
    if (request.method != "GET" && request.method != "HEAD") return {405, "This page only reads.\n"};
    try {
      return route(request);
    } catch (const Error& error) {
      return {410, error.what()};
    }
  }

  /// Each names its run, as the header of every answer does.
  Answer json(const std::string& object) const {
    return {200, fmt::format(R"({{"run":"{}",{})", board_.run(), std::string_view(object).substr(1)),
            "application/json"};
  }

  Answer state(const httplib::Request& request) {
    const bool ended = board_.hasEnded();
    Answer answer = json(board_.stateJson(parseNumber<std::uint64_t>(request.get_param_value("after")).value_or(0)));
    if (request.has_param("tab")) {
      answer.whenSent = [this, ended, tab = request.get_param_value("tab")] { tabs.answered(tab, ended); };
    }
    return answer;
  }

  /// The routes that look at the input around the time `t`.
  Answer travel(const httplib::Request& request) const {
    const auto timeOf = [&](const char* name) { return parseTime(request.get_param_value(name)); };
    const std::optional<Time> time = timeOf("t");
    if (!time) return {400, "t must be a number of seconds"};
    const std::optional<std::pair<Time, Time>> span = board_.span();
    if (!span) return {404, "there are no events yet"};
    const Time reached = std::min(*time, span->second);
    if (request.path == "/frame") return json(board_.frameJson(reached, kMapNodes));
    if (request.path == "/facts") return json(factsJson(reached, filterOf(request), board_.past(), board_.symbols()));
    if (request.path == "/written") {
      // The writes of the last instant take effect a nanosecond after it.
      const Time until = *time > reached ? reached + 1 : reached;
      return json(
          writtenJson(request.get_param_value("node"), until, board_.scenarios(), board_.past(), board_.symbols()));
    }

    const std::optional<Time> from = timeOf("from");
    const std::optional<Time> to = timeOf("to");
    if (!from || !to) return {400, "from and to must be numbers of seconds"};
    const auto countOf = [&](const char* name) {
      return std::min(parseNumber<std::size_t>(request.get_param_value(name)).value_or(0), kMostEvents);
    };
    const EventQuery query{filterOf(request), *from,           std::min(*to, span->second), *time,
                           countOf("before"), countOf("after")};
    return json(eventsJson(query, board_.past(), board_.symbols()));
  }

  Answer route(const httplib::Request& request) {
    if (request.path == "/") return {200, livePage(board_), "text/html; charset=utf-8"};
    if (request.path == "/state") return state(request);
    for (const char* path : {"/frame", "/facts", "/written", "/events"}) {
      if (request.path == path) return travel(request);
    }
    if (request.path == "/verdict") {
      const auto kept = board_.shelf().find(parseNumber<std::uint64_t>(request.get_param_value("id")).value_or(0));
      if (!kept) return {404, "only the first and the latest verdicts of each scenario are kept, and this is not one"};
      return json(board_.analysesJson({kept}).front());
    }
    return {404, "There is no such page.\n"};
  }

  const Board& board_;
  httplib::Server server_;
  std::atomic<bool> done_ = false;
  std::thread thread_;
};

DashboardServer::DashboardServer(const Board& board, const std::string& address)
    : implementation_(std::make_unique<Implementation>(board, address)) {}

DashboardServer::~DashboardServer() = default;

const std::string& DashboardServer::url() const { return implementation_->url; }

void DashboardServer::awaitLastAnswers() { implementation_->tabs.awaitLastAnswers(); }

bool DashboardServer::isLocal() const { return isLoopback(implementation_->host); }

}  // namespace termos
