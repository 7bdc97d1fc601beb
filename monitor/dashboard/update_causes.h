#pragma once

#include <string_view>
#include <vector>

#include "core/symbols.h"
#include "core/verdict.h"

namespace termos {

/// Finds the input's events behind a witness's updates, which are in no input themselves. An update that follows from
/// an `on` rule, or from a link by range, has none.
class UpdateCauses {
 public:
  /// Points into both.
  UpdateCauses(const Witness& witness, const Symbols& symbols);

  /// Whether this change of the topology wrote something that the witness has an update of, in the same instant.
  /// `symbols` are the event's, and need not be the witness's.
  bool includes(const Event& change, const Symbols& symbols) const;

 private:
  struct Update {
    Time time = 0;
    Value node;
    std::string_view name;
    Value key;  ///< Missing for an attribute.

    bool followsFrom(const Event& change, const Symbols& symbols) const;
  };

  std::vector<Update> updates_;  ///< In the order of time.
};

}  // namespace termos
