#include "traces/captures/capture_files.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <filesystem>

#include "core/error.h"
#include "traces/parsing/words.h"

namespace termos {

bool isPipe(const std::string& path) {
  std::error_code ignored;
  return path == "-" || std::filesystem::is_other(path, ignored);
}

bool looksLikeCapture(std::string_view head, const TraceOptions& /*options*/) {
  constexpr std::array kSigns = {"\xd4\xc3\xb2\xa1", "\xa1\xb2\xc3\xd4", "\x4d\x3c\xb2\xa1",
                                 "\xa1\xb2\x3c\x4d", "\x34\xcd\xb2\xa1", "\xa1\xb2\xcd\x34"};
  // That of pcapng could begin a text, so its byte-order mark is looked at too.
  const std::string_view order = head.substr(std::min<std::size_t>(8, head.size()), 4);
  return std::ranges::any_of(kSigns, [&](const char* sign) { return head.starts_with(sign); }) ||
         (head.starts_with("\n\r\r\n") && (order == "\x4d\x3c\x2b\x1a" || order == "\x1a\x2b\x3c\x4d"));
}

std::vector<CaptureOwner> nodesOfCaptures(std::span<const CaptureFile> files) {
  static const RE2 kOfDevice(R"(.*-(0|[1-9]\d{0,8})-(0|[1-9]\d{0,2}))");
  static const RE2 kOfInterface(R"(.*-n(0|[1-9]\d{0,8})-i(0|[1-9]\d{0,2}))");
  std::vector<CaptureOwner> owners;
  for (const CaptureFile& file : files) {
    CaptureOwner& owner = owners.emplace_back();
    owner.atIpLayer = RE2::FullMatch(stemOf(file.path), kOfInterface, &owner.node, &owner.place);
    owner.byNs3 = owner.atIpLayer || RE2::FullMatch(stemOf(file.path), kOfDevice, &owner.node, &owner.place);
  }
  if (std::ranges::all_of(owners, &CaptureOwner::byNs3)) return owners;
  for (std::size_t i = 0; i < files.size(); ++i) owners[i] = {files[i].path == "-" ? "local" : stemOf(files[i].path)};
  return owners;
}

std::string nameOfCaptures(std::span<const CaptureFile> files) {
  const std::string first = files.front().path == "-" ? "standard input" : files.front().path;
  return files.size() == 1 ? first : fmt::format("{} and {} more", first, files.size() - 1);
}

Time shifted(Time time, Duration shift) {
  Time sum = 0;
  if (__builtin_add_overflow(time, shift, &sum) || sum == kBeforeAll || sum == kAfterAll) {
    throw Error(fmt::format("--shift {} takes the time {} out of range", formatSeconds(shift), formatSeconds(time)));
  }
  return sum;
}

}  // namespace termos
