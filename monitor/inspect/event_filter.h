#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/event.h"
#include "core/symbols.h"

namespace termos {

/// The filters of `termos events`, as they were typed.
struct FilterTexts {
  std::vector<std::string> nodes;
  std::vector<std::string> peers;
  std::vector<std::string> kinds;
  std::vector<std::string> names;
  std::vector<std::string> ids;
  std::vector<std::string> rows;
  std::vector<std::string> fields;
  std::vector<std::string> conditions;
};

/// Passes an event if, for each filter that was given, it fits one of that filter's values.
class EventFilter {
 public:
  /// Throws Error if a text cannot be read. It interns nothing, so the source's thread may meanwhile.
  EventFilter(const FilterTexts& texts, const Symbols& symbols);
  EventFilter(const EventFilter&) = delete;
  EventFilter& operator=(const EventFilter&) = delete;

  bool passes(const Event& event);

  /// A sentence on each value that no event fitted, whatever the other filters said: most likely a slip.
  std::vector<std::string> valuesNeverMet() const;

 private:
  struct Alternative {
    std::string text;
    std::function<bool(const Event&)> fits;
    bool met = false;
  };
  struct Filter {
    std::string flag;
    std::vector<Alternative> alternatives;
  };

  template <typename MakeTest>
  void add(const std::string& flag, const std::vector<std::string>& texts, MakeTest makeTest);
  void noteNames(const Event& event);
  std::string hintFor(const std::string& flag, const std::string& text) const;

  const Symbols& symbols_;
  std::vector<Filter> filters_;
  std::vector<bool> seenNames_;  ///< By NameId, as is the next.
  std::vector<bool> seenFields_;
  std::vector<bool> seenNodes_;  ///< By NodeId.
};

}  // namespace termos
