#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "recording/mcap_reader.h"
#include "wire/verifier.h"

namespace termos::mcap {

/// A recording's messages in the order in which termos wrote them, from the setup on. Throws Flaw if one is missing.
class OrderedReader {
 public:
  /// `file` must outlive it. Messages that come too early are held, up to `heldLimit` bytes.
  OrderedReader(Reader& file, std::size_t heldLimit) : file_(file), heldLimit_(heldLimit) {}

  /// False at the end of a whole file.
  bool next(Reader::Message& message);

  /// Where snapshots may begin, as far as the file can be read. Follow it with rewind or goToSnapshot.
  std::vector<Reader::Place> findSnapshots();
  void rewind();
  /// False if no snapshot begins there.
  bool goToSnapshot(Reader::Place place);
  /// After a snapshot's last message: whether the events that follow it in the file are those that follow it in time.
  bool eventsResume();

 private:
  struct Held {
    Reader::Message message;
    std::string bytes;
  };

  bool nextInOrder(Reader::Message& message);
  bool isDue(const Reader::Message& message);
  bool mayLackSnapshotBefore(const Reader::Message& message) const;
  bool restarts(const Reader::Message& message);
  void hold(const Reader::Message& message);
  void release(Reader::Message& message);
  void forget();

  Reader& file_;
  std::size_t heldLimit_;
  wire::Verifier verifier_;

  bool numbered_ = true;  ///< Nothing has shown that the sequence numbers are not termos's own.
  bool sawSetup_ = false;
  std::uint32_t first_ = 0;  ///< The number at which reading began.
  std::uint32_t due_ = 0;
  std::uint64_t eventsTime_ = 0;  ///< The latest log time of the events, or of what they begin with.
  std::uint64_t runTime_ = 0;     ///< The latest log time on the `run` channel.

  std::multimap<std::uint32_t, Held> held_;
  std::size_t heldBytes_ = 0;
  std::string released_;
  std::optional<Reader::Message> again_;  ///< It was looked at, and is to be given next.
};

}  // namespace termos::mcap
