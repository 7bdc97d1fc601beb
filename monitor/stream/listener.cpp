#include "stream/listener.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <zmq_addon.hpp>

#include "core/error.h"
#include "wire/keys.h"

namespace termos {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTcp = "tcp://";
constexpr std::string_view kIpc = "ipc://";

bool isLoopback(const std::string& host) {
  in_addr address{};
  if (inet_pton(AF_INET, host.c_str(), &address) == 1) return ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET;
  return host == "[::1]" || host == "lo";
}

/// ZeroMQ reads "57x" as port 57, and 70000 as 4464.
bool isPort(std::string_view text) {
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), port);
  return text == "*" || (error == std::errc() && end == text.end());
}

/// ZeroMQ would delete whatever has that path, even another monitor's socket.
void checkSocketPath(const std::string& path) {
  std::error_code ignored;
  if (!fs::exists(path, ignored)) return;
  if (!fs::is_socket(path, ignored)) throw Error(fmt::format("cannot listen at {}: it is a file, not a socket", path));
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const bool answers = connect(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  close(probe);
  if (answers) throw Error(fmt::format("cannot listen at {}: another program does", path));
}

/// The endpoint as ZeroMQ wants it, if the monitor may listen there.
std::string checkEndpoint(const LiveOptions& options) {
  const std::string& endpoint = options.endpoint;
  if (endpoint.starts_with(kIpc) && endpoint.size() > kIpc.size()) {
    checkSocketPath(endpoint.substr(kIpc.size()));
    return endpoint;
  }
  const std::size_t colon = endpoint.rfind(':');
  if (!endpoint.starts_with(kTcp) || colon < kTcp.size() || !isPort(endpoint.substr(colon + 1))) {
    throw Error(fmt::format("cannot listen at \"{}\": an endpoint is tcp://ADDRESS:PORT or ipc://PATH", endpoint));
  }
  std::string host = endpoint.substr(kTcp.size(), colon - kTcp.size());
  if (host == "localhost") host = "127.0.0.1";
  if (!isLoopback(host) && options.keyFile.empty() && !options.insecure) {
    throw Error(fmt::format(
        "{} is open to other machines: admit sources by key (--key and --admit; see `termos keys --help`), or pass "
        "--insecure to let anyone in",
        endpoint));
  }
  return fmt::format("{}{}{}", kTcp, host, endpoint.substr(colon));
}

std::set<std::string> readAdmittedKeys(const std::vector<std::string>& places) {
  std::set<std::string> keys;
  for (const std::string& place : places) {
    if (!fs::is_directory(place)) {
      keys.insert(wire::readKey(place, wire::KeyKind::Public));
      continue;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(place)) {
      // Names that begin with a dot are editors' and macOS's leavings.
      if (entry.path().extension() != ".pub" || entry.path().filename().string().starts_with('.')) continue;
      keys.insert(wire::readKey(entry.path(), wire::KeyKind::Public));
    }
  }
  if (keys.empty()) throw Error("--key needs --admit, with a source's public key or a folder that has .pub files");
  return keys;
}

}  // namespace

SocketListener::PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  if (!path.empty()) fs::remove_all(path, ignored);
}

SocketListener::SocketListener(const LiveOptions& options) : socket_(context_, zmq::socket_type::router) {
  constexpr int kPartingMilliseconds = 500;
  socket_.set(zmq::sockopt::router_mandatory, true);
  socket_.set(zmq::sockopt::linger, kPartingMilliseconds);
  socket_.set(zmq::sockopt::rcvhwm, 64);
  // ZeroMQ hangs up on a larger message without a word. So its limit lies above the hub's, which says what was wrong.
  const auto messageBytes = static_cast<std::int64_t>(std::min<std::size_t>(options.limits.messageBytes, INT32_MAX));
  socket_.set(zmq::sockopt::maxmsgsize, 2 * messageBytes + 4096);

  // An endpoint keeps the options that the socket had when it was bound.
  if (options.privateEndpoint) listenPrivately();
  if (options.keyFile.empty() && !options.admitted.empty())
    throw Error("--admit needs --key, the monitor's secret key");
  if (!options.keyFile.empty()) requireKeys(options);
  if (options.endpoint.empty()) return;
  socket_.set(zmq::sockopt::ipv6, options.endpoint.find('[') != std::string::npos);
  endpoint_ = bind(checkEndpoint(options));
}

void SocketListener::listenPrivately() {
  constexpr std::string_view kPattern = "termos-XXXXXX";
  constexpr std::string_view kSocket = "/socket";
  std::error_code missing;
  std::string path = fs::absolute(fs::temp_directory_path(missing) / kPattern);
  if (missing || path.size() + kSocket.size() >= sizeof(sockaddr_un::sun_path)) path = fs::path("/tmp") / kPattern;
  if (mkdtemp(path.data()) == nullptr) {
    throw Error(fmt::format("cannot make {} for a private endpoint: {}", path, std::generic_category().message(errno)));
  }
  folder_.path = path;
  privateEndpoint_ = bind(fmt::format("{}{}{}", kIpc, path, kSocket));
}

void SocketListener::requireKeys(const LiveOptions& options) {
  try {
    socket_.set(zmq::sockopt::curve_secretkey, wire::readKey(options.keyFile, wire::KeyKind::Secret));
    admitted_ = readAdmittedKeys(options.admitted);
  } catch (const std::runtime_error& error) {
    throw Error(error.what());
  }
  socket_.set(zmq::sockopt::curve_server, true);
  socket_.set(zmq::sockopt::zap_domain, "termos");
  keyChecks_ = zmq::socket_t(context_, zmq::socket_type::rep);
  keyChecks_.set(zmq::sockopt::linger, 0);
  keyChecks_.bind("inproc://zeromq.zap.01");
}

std::string SocketListener::bind(const std::string& endpoint) {
  try {
    socket_.bind(endpoint);
    return socket_.get(zmq::sockopt::last_endpoint);
  } catch (const zmq::error_t& error) {
    throw Error(fmt::format("cannot listen at {}: {}{}", endpoint, error.what(),
                            error.num() == EADDRINUSE ? "; is another monitor running? Choose one with --listen" : ""));
  }
}

std::optional<std::string> SocketListener::wait(const wire::Wakeup& wakeup, std::chrono::milliseconds atMost) {
  std::array<zmq::pollitem_t, 3> items = {{{nullptr, wakeup.descriptor(), ZMQ_POLLIN, 0},
                                           {socket_.handle(), 0, ZMQ_POLLIN, 0},
                                           {keyChecks_.handle(), 0, ZMQ_POLLIN, 0}}};
  zmq::poll(items.data(), keyChecks_ ? 3 : 2, atMost);
  if (items[0].revents != 0) wakeup.clear();
  return items[2].revents != 0 ? checkKey() : std::nullopt;
}

/// Answers one request of ZeroMQ's authentication protocol (ZAP, RFC 27).
std::optional<std::string> SocketListener::checkKey() {
  enum Part { kVersion, kRequestId, kDomain, kAddress, kIdentity, kMechanism, kKey, kPartCount };
  zmq::multipart_t request;
  if (!request.recv(keyChecks_, ZMQ_DONTWAIT)) return std::nullopt;
  std::array<char, 41> key{};
  const bool admitted = request.size() == kPartCount && request[kKey].size() == 32 &&
                        zmq_z85_encode(key.data(), request[kKey].data<std::uint8_t>(), 32) != nullptr &&
                        admitted_.contains(key.data());
  zmq::multipart_t reply;
  reply.addstr("1.0");
  reply.addstr(request.peekstr(kRequestId));
  for (const char* part : {admitted ? "200" : "400", "", "", ""}) reply.addstr(part);
  reply.send(keyChecks_);
  return admitted ? std::nullopt : std::optional(request.peekstr(kAddress));
}

bool SocketListener::receive(Received& message) {
  if (!socket_.recv(message.bytes, zmq::recv_flags::dontwait)) return false;
  message.connection = message.bytes.to_string_view();
  int parts = 0;
  while (message.bytes.more() && socket_.recv(message.bytes, zmq::recv_flags::dontwait)) ++parts;
  message.whole = parts == 1;
  return true;
}

bool SocketListener::send(const std::string& connection, std::string_view bytes) {
  if (zmq_send(socket_.handle(), connection.data(), connection.size(), ZMQ_SNDMORE | ZMQ_DONTWAIT) < 0) {
    return zmq_errno() != EHOSTUNREACH;
  }
  zmq_send(socket_.handle(), bytes.data(), bytes.size(), ZMQ_DONTWAIT);
  return true;
}

}  // namespace termos
