#pragma once

#include <deque>
#include <span>
#include <vector>

#include "core/arena.h"
#include "engine/needs.h"

namespace termos {

/// Makes the `updates` events that some listeners of one file wait for, out of what each instant changed.
class Updates {
 public:
  struct Update {
    Event event;
    Node node;
  };

  Updates(const Symbols& symbols, State& state) : symbols_(symbols), state_(state) {}

  /// Before the first instant. `fieldsRead` is what is read of any event through its label. Gives the attributes
  /// that the listener's updates must carry.
  std::vector<NameId> listenFor(const Listener& listener, std::span<const std::pair<Label, NameId>> fieldsRead,
                                Names& names, Needs& needs);

  /// Between State::apply and State::commit.
  void find(Time now);
  /// Those found since the last call, in the language's order. They stay valid until `forget`.
  std::span<const Update* const> take();
  bool empty() const { return found_.empty(); }
  void forget();

 private:
  /// An attribute, or a table, by the name that the file writes and the name that the state has.
  struct Known {
    NameId name;
    NameId stored;
  };
  struct Attribute : Known {
    bool isPosition = false;
    std::vector<std::array<OwnedValue, 3>> seen;  ///< By node: its last value, or the three of a position.
  };

  void addField(NameId name, Names& names);
  void findAt(Node node, Attribute& attribute, Time now);
  void add(Event event, Node node, std::span<const Field> fields);

  const Symbols& symbols_;
  State& state_;
  std::vector<Attribute> attributes_;
  std::vector<Known> tables_;
  std::vector<Known> fields_;  ///< Of an attribute's update: the attributes that anyone reads of it.
  std::array<NameId, 3> axes_{};
  NameId keyField_ = NameId::None;

  std::deque<Update> updates_;
  Arena arena_;
  std::vector<Field> gathered_;
  std::vector<const Update*> found_;
  std::vector<const Update*> taken_;
};

}  // namespace termos
