#pragma once

#include <absl/functional/function_ref.h>

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "state/links.h"
#include "state/nodes.h"
#include "state/proximity.h"
#include "state/tables.h"

namespace termos {

struct LabelledRange {
  NameId label = NameId::None;
  double metres = 0;

  friend bool operator==(const LabelledRange&, const LabelledRange&) = default;
};

/// What a reader asks of links. Only the ranges that bear on the answers are computed.
struct LinkUse {
  std::vector<NameId> labels;  ///< Whether a pair has one of these: `a -- b : radio`.
  bool anyLabel = false;       ///< Whether it has a link at all: `a -- b`, `a -/- b`, `neighbours(a)`.
  bool whichLabel = false;     ///< Which label it has: `a -- b : $k`.
};

/// What one instant changed. Valid from State::apply to State::commit.
struct Delta {
  /// Each once. Nodes::changes, changedAttributes, moved and left say what about one changed.
  std::span<const Node> nodes;
  /// Those whose Links::changes are not empty.
  std::span<const Links* const> links;
  /// How many Table::changes there are in all.
  std::size_t rows = 0;

  bool empty() const { return nodes.empty() && links.empty() && rows == 0; }
  std::size_t size() const {
    std::size_t size = nodes.size() + rows;
    for (const Links* some : links) size += some->changes().size();
    return size;
  }
};

/// The one copy of the nodes, links and tables, which all scenarios share, and the only place where events change them.
///
/// Readers first say what they need; nothing else is kept or computed. Then each instant is applied, read and
/// committed. Between apply and commit, the state shows both what the instant found and what it made of it. Const
/// calls, here and of Nodes and Links, write nothing, so any number of threads may make them at once.
class State {
 public:
  explicit State(Symbols& symbols) : symbols_(&symbols), nodes_(&symbols) {}
  /// Knows nodes only by their NodeId and attributes only by their NameId, and so needs no symbols.
  State() : nodes_(nullptr) {}

  // What readers need: all before the first apply. The references stay valid, and may be shared with other readers.

  /// For Nodes::keepAttribute.
  Nodes& nodes() { return nodes_; }
  /// For Tables::keep.
  Tables& tables() { return tables_; }
  /// The links of a file with these ranges, shortest first; with none, those of `link` events. They answer rightly
  /// only what `use` asks: a link that it does not ask about may be missing, or have another label that it does not
  /// name.
  Links& linksFor(std::span<const LabelledRange> ranges, const LinkUse& use = {.whichLabel = true});
  /// Links exactly the pairs for which the language's `distance(a, b) <= metres` is true, under a label that means
  /// nothing.
  Links& linksWithin(double metres);
  /// Gives the table a row for each link, with its `label`. The links answer which label a pair has.
  void mirror(const Links& links, NameId table);

  /// Applies an instant's topology events as one change.
  /// `announce` gets each `link` and `unlink` just before it is applied.
  Delta apply(
      std::span<const Event> instant, absl::FunctionRef<void(const Event&)> announce = [](const Event&) {});
  /// Ends the instant. It may be left out if the delta was empty.
  void commit(Time time);

  const Nodes& nodes() const { return nodes_; }
  const Tables& tables() const { return tables_; }

 private:
  /// Links, and the ranges that give them: a file's, up to the longest in use.
  struct View {
    std::vector<SquaredRange> reaches;
    std::vector<bool> needed;  ///< By reach.
    Links links;
  };

  struct Mirror {
    const Links* links;
    Table* table;
    NameId labelField;
  };

  void refresh(const Mirror& mirror);
  View& viewOf(const std::vector<SquaredRange>& reaches);
  void start();
  void applyOne(const Event& event);
  void applyToRow(const Event& event);

  Symbols* symbols_ = nullptr;
  Nodes nodes_;
  Tables tables_;
  std::deque<View> views_;
  std::vector<Mirror> mirrors_;
  Links* ofEvents_ = nullptr;  ///< If anyone reads the links of `link` events.
  std::optional<Proximity> proximity_;
  bool started_ = false;
  std::vector<const Links*> changedLinks_;
};

}  // namespace termos
