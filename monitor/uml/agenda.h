#pragma once

#include <deque>
#include <map>
#include <vector>

#include "uml/import_messages.h"

namespace termos::uml {

/// Puts the fragments of one block in an order in which they can be written.
///
/// UML orders fragments only along each lifeline, and Papyrus may well list a receive before its send. So each lifeline
/// has a queue, and a fragment's turn comes when it heads all of its queues. A send waits, while anything else can go,
/// for the turn of its receives: only messages that really cross have to be written in two parts.
class Agenda {
 public:
  struct Turn {
    Element fragment;
    std::vector<Message*> together;  ///< Of a send: the addressees whose receives are taken with it.
  };

  /// Keeps the reference.
  explicit Agenda(const Messages& messages) : messages_(messages) {}

  /// In the order of the model. It covers at least one lifeline.
  void add(Element fragment, Places places);

  bool empty() const { return open_ == 0; }
  /// A receive comes before its send only if no order has it otherwise.
  Turn take();

 private:
  struct Item {
    Element fragment;
    Places places;
  };

  /// The message, if the item is a send that can be written.
  const Message* sendAt(std::size_t item) const;
  bool awaitsSend(std::size_t item) const;
  /// The items of a send's addressees in this block, and of them those that can follow it at once.
  std::vector<std::size_t> receivesOf(std::size_t item) const;
  std::vector<std::size_t> followersOf(std::size_t item) const;
  std::size_t choose() const;
  void remove(std::size_t item);

  const Messages& messages_;
  std::vector<Item> items_;
  std::map<Element, std::size_t> numbers_;
  std::map<std::size_t, std::deque<std::size_t>> queues_;  ///< By lifeline.
  std::size_t open_ = 0;
};

}  // namespace termos::uml
