#include "campaign/inputs.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <cstdlib>
#include <fstream>

#include "campaign/folder.h"

namespace termos::campaign {
namespace {

uLong crcWith(uLong crc, std::string_view bytes) {
  return crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

std::string checksum(std::string_view bytes) { return fmt::format("{:08x}", crcWith(0, bytes)); }

std::string fileChecksum(const fs::path& file) {
  if (!isFile(file)) return {};
  std::ifstream stream(file, std::ios::binary);
  std::string chunk(1 << 16, '\0');
  uLong crc = 0;
  while (stream) {
    stream.read(chunk.data(), std::ssize(chunk));
    crc = crcWith(crc, {chunk.data(), static_cast<std::size_t>(stream.gcount())});
  }
  return stream.eof() ? fmt::format("{:08x}", crc) : "";
}

std::optional<fs::path> findProgram(const std::string& word, const fs::path& directory) {
  const char* path = std::getenv("PATH");
  Words places = {""};
  if (word.find('/') == std::string::npos) places = absl::StrSplit(path != nullptr ? path : "/bin:/usr/bin", ':');
  for (const std::string& place : places) {
    const fs::path file = directory / place / word;
    if (isFile(file) && access(file.c_str(), X_OK) == 0) return file;
  }
  return std::nullopt;
}

std::map<std::string, fs::path> inputsOf(const Plan& plan, const PlannedRun& run, const fs::path& folder,
                                         const fs::path& termos) {
  if (plan.isRecheck()) {
    const RunFiles source(folder / plan.source, run);
    return {{"the recording", source.recording}, {kSourceResultInput, source.result}};
  }
  // With /dev/null for the run's folder, arguments that point into that name no file, and so count as no input.
  const Words command = commandOf(plan, run, "/dev/null", termos);
  std::map<std::string, fs::path> inputs = {{kProgramInput, findProgram(command.front(), plan.directory).value_or("")}};
  for (auto word = command.begin() + 1; word != command.end(); ++word) {
    for (const std::string& name : {*word, word->substr(word->find('=') + 1)}) {
      inputs.emplace(name, fs::path(plan.directory) / name);
    }
  }
  for (const std::string& map : mapsOf(plan, run)) {
    for (const std::string& file : plan.mapFiles.at(map)) inputs.emplace(file, fs::path(plan.directory) / file);
  }
  return inputs;
}

}  // namespace termos::campaign
