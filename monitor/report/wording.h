#pragma once

// The words for each doubt and warning, and the name of its kind, which is what programs should go by.

#include <span>
#include <string>
#include <vector>

#include "report/remarks.h"

namespace termos {

inline constexpr const char* kCommandFailedKind = "command_failed";

remark::Worded worded(const InputRemark& remark);
/// Without its scenario's name.
remark::Worded worded(const Finding& finding);

/// These give each text once: a recording, or another trace, may hold the same remark already.
std::vector<remark::Worded> worded(std::span<const Remark> remarks);
WordedEnding worded(const Ending& ending);
std::vector<std::string> textsOf(std::span<const Remark> remarks);

}  // namespace termos
