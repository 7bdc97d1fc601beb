#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "core/symbols.h"
#include "traces/line_source.h"

namespace termos {

/// A file of contacts in any order. It is read whole, and then gives a node event for everyone in it, and links.
/// Contacts of one pair that overlap or touch are one link. One of no length lasts 1 ns, or nobody would see it.
class ContactSource : public LineSource {
 public:
  ContactSource(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options);

 protected:
  using Pair = std::pair<NodeId, NodeId>;

  struct Contact {
    Pair pair;
    Time start = 0;
    Time end = 0;  ///< kAfterAll if the file does not say.
  };

  /// After the last line.
  virtual std::vector<Contact> takeContacts() = 0;

  /// The same whichever is named first. Empty, and the line is counted as skipped, if both are one node.
  std::optional<Pair> pairOf(std::string_view a, std::string_view b);
  /// The file tells of this time, with or without a contact.
  void cover(Time time);

 private:
  struct Change {
    Time time = 0;
    EventKind kind = EventKind::Node;
    Pair pair;
  };

  void endLines() final;
  bool addKept() final;
  std::optional<double> shareAdded() const final;
  void addChanges(std::vector<Contact> contacts);

  Symbols& symbols_;
  std::vector<bool> named_;  ///< By NodeId.
  std::vector<Change> changes_;
  std::size_t added_ = 0;
  Time begin_ = kAfterAll;
  Time end_ = kBeforeAll;
  SkippedLines withItself_;
};

}  // namespace termos
