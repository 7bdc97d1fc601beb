#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/session.h"
#include "cli/ui.h"
#include "stream/live_source.h"

namespace termos {

struct WatchOptions {
  SessionOptions session;
  LiveOptions live;                     ///< Its endpoint is empty unless --listen was given.
  std::optional<double> sourceTimeout;  ///< In seconds.
  std::string record;
  bool overwrite = false;
  std::vector<std::string> command;
  UiOptions ui;
};

struct Watched {
  ExitStatus status;
  bool doubted;  ///< The status alone does not say, since a violation outranks a doubt.
};

/// `termos watch`, for the commands that build on it.
Watched watch(const WatchOptions& options);

}  // namespace termos
