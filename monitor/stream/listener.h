#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <zmq.hpp>

#include "stream/live_source.h"
#include "wire/wakeup.h"

namespace termos {

/// The monitor's socket: where it listens, and whom it lets in. It never waits, except in wait().
class SocketListener {
 public:
  struct Received {
    std::string connection;
    zmq::message_t bytes;
    bool whole = true;  ///< False for a message of several parts, which the protocol never has.
  };

  /// Throws Error.
  explicit SocketListener(const LiveOptions& options);

  const std::string& endpoint() const { return endpoint_; }
  const std::string& privateEndpoint() const { return privateEndpoint_; }

  /// Until there is a message, or `wakeup` rings. Meanwhile it checks keys, and returns the address of a refused one.
  std::optional<std::string> wait(const wire::Wakeup& wakeup, std::chrono::milliseconds atMost);
  bool receive(Received& message);
  /// False if the connection is gone. A message for a peer that has long stopped reading is dropped.
  bool send(const std::string& connection, std::string_view bytes);

 private:
  /// A folder that only this user can enter, removed at the end.
  struct PrivateFolder {
    std::filesystem::path path;
    ~PrivateFolder();
  };

  void listenPrivately();
  void requireKeys(const LiveOptions& options);
  std::string bind(const std::string& endpoint);
  std::optional<std::string> checkKey();

  PrivateFolder folder_;
  zmq::context_t context_;
  zmq::socket_t keyChecks_;
  zmq::socket_t socket_;
  std::set<std::string> admitted_;
  std::string endpoint_;
  std::string privateEndpoint_;
};

}  // namespace termos
