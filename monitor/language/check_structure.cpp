#include <fmt/format.h>

#include "language/checks.h"
#include "language/walk.h"

namespace termos {
namespace {

using WrittenStatement = syntax::Statement::Kind;

/// Where a block stands.
struct Place {
  bool topLevel = false;
  bool takesAssert = false;
  bool takesChange = false;
  bool inAssert = false;
  bool inConsider = false;
};

Place inside(const syntax::Statement& fragment, Place outer) {
  const bool transparent = outer.topLevel && fragment.kind == WrittenStatement::Consider && fragment.over.empty();
  return {.takesAssert = transparent,
          .takesChange = transparent || (outer.topLevel && fragment.kind == WrittenStatement::Within),
          .inAssert = outer.inAssert || fragment.kind == WrittenStatement::Assert,
          .inConsider = outer.inConsider || fragment.kind == WrittenStatement::Consider};
}

bool usesAbsent(const syntax::Scenario& scenario) {
  return std::ranges::any_of(scenario.configurations, [](const syntax::Configuration& configuration) {
    return std::ranges::count(configuration.constraints, syntax::Constraint::Kind::Absent, &syntax::Constraint::kind) >
           0;
  });
}

class StructureCheck {
 public:
  StructureCheck(const syntax::Scenario& scenario, Reporter& reporter)
      : scenario_(scenario), reporter_(reporter), usesAbsent_(usesAbsent(scenario)) {}

  void run() {
    checkBlock(scenario_.body, {.topLevel = true, .takesAssert = true, .takesChange = true});
    if (assert_ != nullptr) return;
    reporter_.error(scenario_.name.span, fmt::format("scenario '{}' has no 'assert'", scenario_.name.text),
                    "end it with what must follow: 'assert { ... }', 'assert false' if the steps must never happen, "
                    "or 'assert true' to see that they do");
  }

 private:
  void checkBlock(const syntax::Block& block, Place place) {
    for (const syntax::Statement& statement : block) {
      if (statement.kind == WrittenStatement::Assert) {
        checkAssert(statement, place);
      } else if (mustEnd_) {
        mustEnd_ = false;
        reporter_.error(statement.span, "nothing may follow the 'assert'",
                        fmt::format("move this before the 'assert' of line {}, or into its block", assert_->span.line));
      }
      checkHead(statement, place);
      const bool ended = std::exchange(mustEnd_, false);
      for (const syntax::Block& operand : statement.blocks) checkBlock(operand, inside(statement, place));
      mustEnd_ = mustEnd_ || ended || (&statement == assert_ && place.takesAssert);
    }
  }

  void checkAssert(const syntax::Statement& statement, Place place) {
    if (assert_ != nullptr) {
      reporter_.error(statement.span, fmt::format("a second 'assert'; the first is on line {}", assert_->span.line),
                      "write one 'assert { ... }' with a 'check' for each condition, or two scenarios");
      return;
    }
    assert_ = &statement;
    if (place.takesAssert) return;
    reporter_.error(statement.span, "'assert' cannot stand inside this fragment",
                    "put it at top level, or directly in a top-level 'consider' without 'over'; "
                    "the fragment can go inside it");
  }

  void checkHead(const syntax::Statement& statement, Place place) {
    if (statement.kind == WrittenStatement::Change) checkChange(statement, place);
    if (statement.kind == WrittenStatement::Either) checkEither(statement);
    if (statement.kind == WrittenStatement::Consider && place.inConsider) {
      reporter_.error(statement.span, "'consider' cannot stand inside another 'consider'",
                      "add its names to the outer one, or write 'without event { ... }'");
    }
    if (statement.kind != WrittenStatement::Without) return;
    for (const syntax::Event& event : statement.events) {
      if (event.kind != syntax::Event::Kind::Message) continue;
      reporter_.error(event.span, "'without' forbids single events, and a message to a role is two",
                      fmt::format("forbid its send, '{0} -> any : {2}', or its receive, 'any -> {1} : {2}'; "
                                  "'where peer(label) = role' narrows either",
                                  event.role.text, event.receivers[0].text, event.name.text));
    }
  }

  void checkChange(const syntax::Statement& change, Place place) {
    if (place.inAssert) {
      reporter_.error(change.span, "'change' cannot stand inside the 'assert'",
                      "move it before the 'assert'; to require a link, 'await neighbours(a) includes b'");
    } else if (!place.takesChange) {
      reporter_.error(change.span, "'change' cannot stand inside this fragment",
                      "put it at top level, or directly in a top-level 'within' or 'consider' without 'over'");
    }
    if (!change.expressions.empty() && usesAbsent_) {
      reporter_.error(change.span, "'gap' cannot be used in a scenario that uses 'absent'",
                      "remove the gap, or write the state between as a configuration of its own");
    }
  }

  void checkEither(const syntax::Statement& either) {
    for (const syntax::Block& operand : either.blocks) {
      const WrittenStatement first = operand.empty() ? WrittenStatement::Either : operand.front().kind;
      if (first == WrittenStatement::Event || first == WrittenStatement::Receives || first == WrittenStatement::Wait)
        continue;
      reporter_.error(operand.empty() ? either.span : operand.front().span,
                      "each operand of 'either' must begin with an event, a 'receives' or a 'wait'",
                      "that first step picks the operand; to pick by a condition, use 'alt'");
    }
  }

  const syntax::Scenario& scenario_;
  Reporter& reporter_;
  bool usesAbsent_;
  const syntax::Statement* assert_ = nullptr;
  bool mustEnd_ = false;  ///< The assert has been passed, and nothing has been reported after it.
};

}  // namespace

void checkStructure(const syntax::Scenario& written, Reporter& reporter) { StructureCheck(written, reporter).run(); }

}  // namespace termos
