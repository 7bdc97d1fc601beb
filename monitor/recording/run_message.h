#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "recording/run_description.h"

namespace termos {

/// Rises only with a change that an older reader cannot ignore.
inline constexpr std::uint32_t kFormatVersion = 1;

/// A message of a recording's `run` channel.
struct RunMessage {
  std::optional<RunSetup> setup;  ///< RunSetup::sources is not stored from here, but from `sources`.
  std::vector<std::string> sources;
  std::optional<RunResult> result;
  std::uint32_t formatVersion = kFormatVersion;  ///< These two come with the setup.
  std::string writer;                            ///< Empty: this program.
};

std::string encodeRunMessage(const RunMessage& message);
/// Throws mcap::Flaw.
RunMessage decodeRunMessage(std::string_view bytes);

}  // namespace termos
