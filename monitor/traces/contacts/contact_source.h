#pragma once

#include <map>
#include <optional>
#include <string>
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

  /// After the last line: adds what is still kept.
  virtual void endContacts() = 0;

  /// The same whichever is named first. Empty, and the line is counted as skipped, if both are one node.
  std::optional<Pair> pairOf(std::string_view a, std::string_view b, std::size_t line);
  NodeId nodeOf(std::string_view name);
  /// It follows the links' changes of its time. What it points to must last as long as this source.
  void addMessageEvent(const Event& event) { messages_.push_back(event); }
  void addContact(const Contact& contact) { contacts_.push_back(contact); }
  /// One of the pair's interfaces goes up or down. They are in contact while any is up.
  void addSwitch(Pair pair, std::string_view interface, Time time, bool up);
  /// The file tells of this time, with or without a contact.
  void cover(Time time);
  Symbols& symbols() const { return symbols_; }

 private:
  struct Change {
    Time time = 0;
    EventKind kind = EventKind::Node;
    Pair pair;
  };

  struct Switch {
    Time time = 0;
    bool up = false;
  };

  void endLines() final;
  bool addKept() final;
  std::optional<double> shareAdded() const final;
  void pairUp(Pair pair, std::vector<Switch>& switches);
  void addChanges(std::vector<Contact> contacts);

  Symbols& symbols_;
  std::vector<bool> named_;  ///< By NodeId.
  std::vector<Contact> contacts_;
  std::map<std::pair<Pair, std::string>, std::vector<Switch>> switches_;  ///< By pair and interface.
  std::vector<Change> changes_;
  std::size_t added_ = 0;
  std::vector<Event> messages_;
  std::size_t messagesAdded_ = 0;
  Time begin_ = kAfterAll;
  Time end_ = kBeforeAll;
  SkippedLines withItself_;
};

}  // namespace termos
