#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "recording/run_description.h"

namespace termos {

/// The format rises only with a change that an older reader cannot ignore, and a recording has the lowest that holds
/// it.
inline constexpr std::uint32_t kFirstFormat = 1;
inline constexpr std::uint32_t kFormatWithTables = 2;
inline constexpr std::uint32_t kLatestFormat = kFormatWithTables;

/// A message of a recording's `run` channel.
struct RunMessage {
  std::optional<RunSetup> setup;  ///< RunSetup::sources is not stored from here, but from `sources`.
  std::vector<std::string> sources;
  std::optional<RunResult> result;
  std::uint32_t formatVersion = kFirstFormat;  ///< These two come with the setup.
  std::string writer;                          ///< Empty: this program.
};

std::string encodeRunMessage(const RunMessage& message);
/// Throws mcap::Flaw.
RunMessage decodeRunMessage(std::string_view bytes);

}  // namespace termos
