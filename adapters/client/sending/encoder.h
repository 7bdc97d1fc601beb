#pragma once

#include <termos/client.h>

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "wire/columns.h"

namespace termos::client {

/// Checks a source's events and turns them into Data frames.
class Encoder {
 public:
  /// False, with nothing added, if the event is wrong: problem() then says why.
  bool add(const Event& event);
  bool promise(Time time);
  const std::string& problem() const { return problem_; }

  /// Whether it was ever given a put or an erase.
  bool usesTables() const { return usesTables_; }
  bool empty() const { return columns_.empty(); }
  std::size_t bytes() const { return columns_.bytes(); }
  /// The frame with all that was added since the last one. It lives until the next call.
  std::string_view finish(std::uint64_t sequence, bool end);

 private:
  /// The numbers that the monitor knows texts by.
  class Numbers {
   public:
    /// wire::kNone for a new text, to be filled in.
    std::uint32_t& operator[](std::string_view text);

   private:
    using Map = std::unordered_map<std::string_view, std::uint32_t>;
    std::deque<std::string> texts_;
    Map numbers_;
    /// Names are mostly literals, which can be found again by their address without hashing them.
    std::array<Map::value_type*, 256> byAddress_{};
  };

  bool check(const Event& event);
  bool refuse(const Event& event, std::string_view what);
  std::uint32_t numberNode(const Node& node);
  std::uint32_t numberOtherNode(const Node& node);
  std::uint32_t numberName(std::string_view name);
  wire::ValueKind addValue(const Value& value);

  wire::Columns columns_;
  flatbuffers::FlatBufferBuilder frame_;
  std::vector<std::uint32_t> smallNodes_;
  Numbers nodes_;
  Numbers names_;
  Time latest_ = Time::min();
  Time promised_ = Time::min();
  bool usesTables_ = false;
  std::string problem_;
};

}  // namespace termos::client
