#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/event.h"
#include "core/symbols.h"
#include "language/scenario.h"

namespace termos {

/// What an instant made of an attribute or a row that `on` rules write. It may be what it was before.
struct RuleWrite {
  Time time = 0;
  const Scenario* first = nullptr;  ///< Of the file whose rules these are.
  std::string_view name;
  Value key;  ///< Missing for an attribute.
  /// Empty if it is gone. An attribute is one field.
  std::optional<std::span<const Field>> fields;
};

/// Runs the `on` rules of some files over an input, without their scenarios, and tells what they write at one node.
/// The engine keeps no history, so this is how a page learns what a rule read.
class RuleReplay {
 public:
  /// `node` is as formatNodeId gives it. Keeps its references.
  RuleReplay(std::span<const Scenario> scenarios, Symbols& symbols, std::string node,
             std::function<void(const RuleWrite&)> tell);
  ~RuleReplay();

  /// Every instant from the input's start, in order.
  void handle(std::span<const Event> instant);
  /// No more events come up to and including `time`.
  void keepPromise(Time time);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace termos
