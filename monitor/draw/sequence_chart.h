#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "language/scenario.h"

namespace termos {

/// A sequence diagram, from top to bottom: of a scenario, or of what a run saw.
struct SequenceChart {
  struct Row {
    enum class Kind : std::uint8_t {
      Message,    ///< From `role` to `receivers`.
      Send,       ///< At `role`, as are the next two.
      Receive,    ///< With `sentIn`, the end of an earlier Send.
      Action,     ///< `role` does something.
      Change,     ///< Across all lifelines.
      Condition,  ///< Across `roles`, as are the rest.
      Open,       ///< A fragment, named by `tag`.
      Divide,
      Close,
    };
    /// A step that is Awaited could still have come when the input ended, or is a `wait` that was running.
    enum class Mark : std::uint8_t { None, Missing, Culprit, Awaited };

    Kind kind = Kind::Condition;
    std::string text;
    Role role = 0;
    RoleSet roles = 0;
    std::vector<Role> receivers;
    std::optional<std::size_t> sentIn;
    std::string tag;
    Mark mark = Mark::None;
    std::string margin;                ///< A time, or the mark in a word.
    std::optional<std::size_t> taken;  ///< Its place in Witness::taken.
  };

  std::string title;
  std::vector<std::string> lifelines;
  std::vector<Row> rows;
};

/// The scenario's sequence diagram.
SequenceChart chartOf(const Scenario& scenario);

/// The row of a message, as the scenario writes it.
SequenceChart::Row rowOf(const Scenario& scenario, const EventForm& form);

/// The Open or Divide row that begins an operand of a fragment.
SequenceChart::Row rowOf(const Scenario& scenario, const Statement& fragment, std::size_t operand);

/// "[key](field = value, …)" as the scenario writes them, or the part of that which there is.
std::string patternsText(const Scenario& scenario, const Pattern* key, const std::vector<Pattern>& patterns);

std::string sequenceSvg(const SequenceChart& chart);
std::string sequencePlantUml(const SequenceChart& chart);

}  // namespace termos
