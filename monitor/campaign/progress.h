#pragma once

#include <chrono>

#include "campaign/campaign.h"

namespace termos::campaign {

/// A line for each run that ends and, on a terminal, a status line.
class Progress {
 public:
  Progress(const Campaign& campaign, std::size_t toMake, bool quiet);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void ended(const std::string& name, const RunResult& result);
  /// Such as "2 running".
  void show(std::string_view activity) const;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::size_t total_;
  std::size_t toMake_;
  std::size_t ended_ = 0;
  std::size_t notClean_ = 0;
  bool quiet_;
};

}  // namespace termos::campaign
