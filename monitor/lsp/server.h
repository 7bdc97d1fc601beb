#pragma once

#include "session/trace_set.h"

namespace termos::lsp {

/// Serves one editor on standard input and output until it leaves, and says whether it asked to shut down first.
/// `traces` are for the documents that choose none. Throws Error if what comes is not the protocol.
bool serve(const TraceInput& traces);

}  // namespace termos::lsp
