#include "traces/mapping/node_names.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <span>

#include "traces/parsing/words.h"

namespace termos {
namespace {

using Ipv6Bytes = std::array<std::uint8_t, 16>;

std::optional<Ipv6Bytes> parseIpv6(std::string_view text) {
  Ipv6Bytes bytes{};
  return inet_pton(AF_INET6, std::string(text).c_str(), bytes.data()) == 1 ? std::optional(bytes) : std::nullopt;
}

/// Undoes RFC 4291, appendix A, and RFC 6282, 3.2.2. The results are spelt as tshark spells link addresses.
std::optional<std::string> linkAddressIn(const Ipv6Bytes& address) {
  std::vector<std::uint8_t> id(address.begin() + 8, address.end());
  const auto zerosUpTo = [&](std::ptrdiff_t end) { return std::count(id.begin(), id.begin() + end, 0) == end; };
  if (address[0] == 0xff || zerosUpTo(6)) return std::nullopt;  // A group, or chosen by hand as fd00::1 is.
  const bool padded = id[3] == 0xff && id[4] == 0xfe;
  if (padded && zerosUpTo(3) && id[5] == 0) return fmt::format("0x{:02x}{:02x}", id[6], id[7]);
  if (padded) id.erase(id.begin() + 3, id.begin() + 5);
  id[0] ^= 2U;
  return fmt::format("{:02x}", fmt::join(id, ":"));
}

}  // namespace

std::string NodeNames::idOf(std::string_view text) const {
  if (const auto named = table.find(text); named != table.end()) return named->second;
  std::string id(text);
  if (const auto address = linkAddresses ? parseIpv6(text) : std::nullopt) id = linkAddressIn(*address).value_or(id);
  for (const std::shared_ptr<const RE2>& pattern : patterns) {
    std::string part;
    if (table.contains(id) || !RE2::PartialMatch(id, *pattern, &part) || part.empty()) continue;
    const bool hex = pattern->NamedCapturingGroups().contains("hex");
    if (hex) std::erase_if(part, [](char c) { return c == ':' || c == '.' || c == '-'; });
    const std::optional<std::int64_t> number = parseInteger(part, hex ? 16 : 10);
    id = number ? std::to_string(*number) : part;
    break;
  }
  const auto named = table.find(id);
  return named == table.end() ? id : named->second;
}

bool NodeNames::isBroadcast(std::string_view text) const {
  const auto isIt = [&](std::string_view word) { return equalIgnoringCase(word, text); };
  if (broadcast) return std::ranges::any_of(*broadcast, isIt);
  static const Texts kUsual = wordsOf("* - -1 all broadcast bcast 255.255.255.255 0xffff ff:ff:ff:ff:ff:ff");
  static const RE2 kGroup(R"((?i)(22[4-9]|23\d)(\.\d+){3}|(33:33:..|01:00:5e)(:..){3})");
  if (std::ranges::any_of(kUsual, isIt) || RE2::FullMatch({text.data(), text.size()}, kGroup)) return true;
  return text.find("::") != std::string_view::npos && parseIpv6(text).value_or(Ipv6Bytes())[0] == 0xff;
}

}  // namespace termos
