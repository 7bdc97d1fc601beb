#pragma once

// Comments that accept a warning: `# lint: allow no-index, loose-role -- there are only five nodes`.

#include <string_view>
#include <vector>

#include "language/lexemes.h"
#include "language/reporter.h"
#include "language/syntax.h"

namespace termos {

inline constexpr std::string_view kAllowComment = "# lint: allow ";

/// Those of one file. A comment speaks of the line that it ends or, if it stands alone,
/// of the next line of code. If a scenario begins on that line, it speaks of the whole scenario.
class Acknowledgements {
 public:
  /// Warns of the comments that begin with `lint:` and cannot be read.
  Acknowledgements(const syntax::File& file, Reporter& reporter);

  /// Whether a comment accepts this warning.
  bool accept(Lint lint, Span span);

  /// Warns of the comments that have accepted nothing.
  void warnOfIdle(Reporter& reporter) const;

 private:
  struct Allowance {
    std::string_view name;
    Span written;
    Span covered;
    bool used = false;
  };

  void add(const Lexeme& comment, Span covered, Reporter& reporter);

  std::vector<Allowance> allowances_;
};

}  // namespace termos
