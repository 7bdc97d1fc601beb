#pragma once

// Which of a trace's names may stand at a token.

#include <string>
#include <string_view>
#include <vector>

#include "lsp/trace_names.h"
#include "lsp/workspace.h"

namespace termos::lsp {

struct InputName {
  std::string name;
  std::string noun;     ///< "message", "field of rreq"
  std::string summary;  ///< Of what the trace has. Empty for a name that comes from elsewhere.
};

/// From the traces, from the `on` rules in sight, and those that every input has, such as a node's x.
std::vector<InputName> inputNamesFitting(Workspace& workspace, const DocumentPointer& document, std::size_t place,
                                         const std::vector<const TraceNames*>& traces);

}  // namespace termos::lsp
