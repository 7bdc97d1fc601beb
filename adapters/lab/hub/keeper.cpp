#include "lab/hub/keeper.h"

#include <fmt/core.h>

#include <array>
#include <cctype>

#include "core/error.h"

namespace termos::lab {
namespace {

/// A pcap file is in the byte order of the machine that wrote it.
void appendRaw(std::string& out, const auto& plain) { out.append(reinterpret_cast<const char*>(&plain), sizeof plain); }

/// An id may hold anything, a slash too, so all but harmless characters are spelt as in a URL.
std::string logNameOf(const std::string& id) {
  std::string name = "node-";
  for (const unsigned char character : id) {
    const bool harmless = std::isalnum(character) != 0 || character == '.' || character == '-' || character == '_';
    name += harmless ? std::string(1, static_cast<char>(character)) : fmt::format("%{:02X}", character);
  }
  return name + ".log";
}

}  // namespace

std::vector<std::string> keptFiles(const std::filesystem::path& folder) {
  if (folder.empty()) return {};
  return {folder / "schedule.jsonl", folder / "capture.pcap"};
}

Keeper::Keeper(std::filesystem::path folder, bool overwrite) : folder_(std::move(folder)) {
  if (folder_.empty()) return;
  const std::vector<std::string> files = keptFiles(folder_);
  for (const std::string& file : files) refuseToOverwrite(file, overwrite);
  std::error_code error;
  create_directories(folder_, error);
  if (error) throw Error(fmt::format("cannot make the folder {}: {}", folder_.string(), error.message()));
  schedule_.emplace(files[0]);
  capture_.emplace(files[1]);
}

void Keeper::begin() {
  if (folder_.empty()) return;
  schedule_->begin();
  capture_->begin();
  constexpr std::uint32_t kNanosecondMagic = 0xA1B23C4D, kLongestFrame = 1 << 18, kEthernet = 1;
  appendRaw(capture_->buffer(), kNanosecondMagic);
  appendRaw(capture_->buffer(), std::array<std::uint16_t, 2>{2, 4});  // the format's version
  appendRaw(capture_->buffer(), std::array<std::uint32_t, 4>{0, 0, kLongestFrame, kEthernet});
}

void Keeper::change(const Change& change) {
  if (!schedule_) return;
  schedule_->buffer() += jsonLine(change);
  if (change.kind != EventKind::Node || logs_.contains(change.node)) return;
  logs_.try_emplace(change.node, folder_ / logNameOf(change.node)).first->second.begin();
}

void Keeper::frame(Time time, std::span<const std::uint8_t> bytes) {
  if (!capture_) return;
  const auto size = static_cast<std::uint32_t>(bytes.size());
  appendRaw(capture_->buffer(), std::array{static_cast<std::uint32_t>(time / kSecond),
                                           static_cast<std::uint32_t>(time % kSecond), size, size});
  capture_->buffer().append(reinterpret_cast<const char*>(bytes.data()), size);
}

void Keeper::logLine(Time time, const std::string& node, std::string_view line) {
  const auto log = logs_.find(node);
  if (log != logs_.end()) log->second.buffer() += fmt::format("{:.6f} {}\n", static_cast<double>(time) / kSecond, line);
}

void Keeper::flush() {
  if (folder_.empty()) return;
  schedule_->flush();
  capture_->flush();
  for (auto& [node, log] : logs_) log.flush();
}

}  // namespace termos::lab
