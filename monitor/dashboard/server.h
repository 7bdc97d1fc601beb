#pragma once

#include <memory>
#include <string>

#include "dashboard/board.h"

namespace termos {

/// Serves the page and the board's JSON, on threads of its own that give way to the monitor's.
class DashboardServer {
 public:
  /// `address` is PORT, HOST:PORT or [IPV6]:PORT; port 0 is any that is free. Throws Error if it cannot listen.
  DashboardServer(const Board& board, const std::string& address);
  ~DashboardServer();

  const std::string& url() const;
  bool isLocal() const;
  /// After the run's end: gives the open tabs a moment in which to fetch it.
  void awaitLastAnswers();

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace termos
