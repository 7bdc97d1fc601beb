#pragma once

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <stdexcept>
#include <string>
#include <thread>

namespace termos::testing {

/// Passes one TCP connection after another on to a loopback endpoint, and drops each after `bytes` from the client.
class Relay {
 public:
  Relay(const std::string& endpoint, std::size_t bytes) : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in own = loopback(0);
    socklen_t size = sizeof own;
    if (bind(listener_, reinterpret_cast<sockaddr*>(&own), size) != 0 || listen(listener_, 4) != 0 ||
        getsockname(listener_, reinterpret_cast<sockaddr*>(&own), &size) != 0) {
      throw std::runtime_error("the relay cannot listen");
    }
    port_ = ntohs(own.sin_port);
    const sockaddr_in target = loopback(std::stoi(endpoint.substr(endpoint.rfind(':') + 1)));
    thread_ = std::thread([this, target, bytes] { serve(target, bytes); });
  }
  ~Relay() {
    stopping_ = true;
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    close(listener_);
  }

  std::string endpoint() const { return "tcp://127.0.0.1:" + std::to_string(port_); }
  int drops() const { return drops_; }

 private:
  static sockaddr_in loopback(int port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  }

  void serve(sockaddr_in target, std::size_t bytes) {
    for (int client = 0; (client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0; close(client)) {
      const int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
      if (connect(server, reinterpret_cast<sockaddr*>(&target), sizeof target) == 0) pass(client, server, bytes);
      close(server);
    }
  }

  void pass(int client, int server, std::size_t bytes) {
    std::array<pollfd, 2> ends = {{{client, POLLIN, 0}, {server, POLLIN, 0}}};
    std::array<char, 4096> buffer{};
    for (std::size_t passed = 0; passed < bytes;) {
      if (stopping_ || poll(ends.data(), ends.size(), 20) < 0) return;
      for (std::size_t from = 0; from < ends.size(); ++from) {
        if (ends[from].revents == 0) continue;
        const ssize_t got = read(ends[from].fd, buffer.data(), buffer.size());
        if (got <= 0 || send(ends[1 - from].fd, buffer.data(), got, MSG_NOSIGNAL) != got) return;
        if (from == 0) passed += got;
      }
    }
    ++drops_;
  }

  int listener_;
  int port_ = 0;
  std::atomic<int> drops_ = 0;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace termos::testing
