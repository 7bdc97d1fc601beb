#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "uml/reading.h"

namespace termos::uml {

/// What a message says, apart from where its ends stand among the fragments.
struct Message {
  Element element;
  Element sendEnd;  ///< Null if it comes from no lifeline.
  Element receiveEnd;
  std::size_t sender = 0;
  std::size_t receiver = 0;

  std::string name;
  std::string label;
  std::string patterns;  ///< With their parentheses, after the key of an update.
  std::string where;
  bool action = false;  ///< Or an update: either is one event at one lifeline.
  bool update = false;
  bool broadcast = false;

  /// The message whose send its receive belongs to: itself, if it has both ends.
  Message* source = nullptr;
  /// The receives that it is addressed to: its own, or those of a broadcast.
  std::vector<Message*> addressees;
  bool heardLater = false;  ///< A «receives» refers to it.

  std::optional<std::string> fault;  ///< Why it is left out.
  bool written = false;              ///< Its first event has been written, or its fault reported.
};

/// The messages of one interaction.
class Messages {
 public:
  Messages(Element interaction, const Lifelines& lifelines, Reading& reading);

  /// The message that has this occurrence as an end, or null.
  Message* at(Element occurrence) const;
  /// Null if the element is not one of them.
  Message* of(Element element);

  /// The statement of its first event, which takes in the receives of these addressees. The others are left for later.
  std::string writeFirst(Message& message, const std::vector<Message*>& together);
  /// A receive whose send has been written.
  std::string writeReceive(Message& message);
  std::string leaveOut(Message& message, const std::string& why);
  /// Reports the messages that no fragment has led to, and gives their comments.
  std::string leaveOutUnwritten();

 private:
  void read(Message& message);
  Element readEnd(Message& message, const char* feature, std::size_t& place);
  void readName(Message& message);
  std::string readPatterns(Element message) const;
  void pairEnds();
  void join(Message& heard, Message* send, const std::string& missing);
  void labelByName(Element interaction);

  const Lifelines& lifelines_;
  Reading& reading_;
  std::map<Element, Message> messages_;
  std::vector<Message*> inOrder_;
  std::map<Element, Message*> byEnd_;
  std::set<std::string> names_;  ///< Of roles and labels.
};

}  // namespace termos::uml
