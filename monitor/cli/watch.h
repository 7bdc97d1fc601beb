#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/session_options.h"
#include "cli/ui.h"
#include "stream/live_source.h"

namespace termos {

struct WatchOptions {
  CheckOptions session;
  LiveOptions live;                     ///< Its endpoint is empty unless --listen was given.
  std::optional<double> sourceTimeout;  ///< In seconds.
  std::string record;
  bool overwrite = false;
  std::vector<std::string> maps;
  std::vector<std::string> command;
  UiOptions ui;
};

/// `termos watch`, for the commands that build on it. `conclude` gives the exit status.
ExitStatus watch(const WatchOptions& options,
                 const std::function<ExitStatus(const Summary&)>& conclude = &Summary::status);

}  // namespace termos
