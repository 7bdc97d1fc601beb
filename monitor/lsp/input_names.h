#pragma once

// Which of a trace's names may stand at a token.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "lsp/features.h"

namespace termos::lsp {

struct InputName {
  std::string name;
  std::string noun;     ///< "message", "field of rreq"
  std::string summary;  ///< Of what the trace has. Empty for a name that comes from elsewhere.
};

/// What a document can know of its input.
struct KnownInput {
  explicit KnownInput(const Context& context);

  std::vector<const TraceNames*> traces;
  /// What the `on` rules in sight write: the fields of each table, and under no name the attributes.
  std::map<std::string, std::set<std::string>> written;
};

/// Those that are known, and those that every input has, such as a node's x.
std::vector<InputName> inputNamesFitting(const Context& context, const KnownInput& known, std::size_t place);

}  // namespace termos::lsp
