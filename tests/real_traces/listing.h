#pragma once

#include <doctest/doctest.h>

#include "support/process.h"

namespace termos::testing {

/// A folder in which termos runs.
struct Workplace : TemporaryFolder {
  Finished termos(const Words& arguments, std::string_view input = {}) const {
    return runTermos(arguments, input, {.folder = path()});
  }

  /// A line for each event of `termos convert`, such as "1.5 send a req #1 b seq=4", with these fields only. Then its
  /// remarks.
  std::string listing(Words arguments, const Words& fields = {}, std::string_view input = {}) const {
    arguments.insert(arguments.begin(), {"convert", "-o", "-"});
    const Finished result = termos(arguments, input);
    std::string filter =
        R"(select(.event != "tick") | [.t, .event, .node, .name, (.id // empty | "#" + tostring), .peer)";
    for (const std::string& name : fields) filter += ", (.fields." + name + " | values | \"" + name + "=\\(.)\")";
    return query(result.out, filter + R"(] | map(values | tostring) | join(" ") + "\n")") + result.err;
  }
};

}  // namespace termos::testing
