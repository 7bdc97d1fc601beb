#pragma once

#include <string>
#include <string_view>

#include "core/error.h"
#include "reading.h"
#include "traces/mapping/mapping.h"

namespace termos::testing {

/// The events and remarks, or the mapping's error. The mapping is called "m".
inline std::string mapped(const std::string& mapping, std::string_view contents) {
  const TemporaryFolder folder;
  std::string said;
  try {
    said = spelt(contents, {.mapping = loadMapping(folder.write("m", mapping), sourcePath("scenarios/mappings"))});
  } catch (const Error& error) {
    said = error.what();
  }
  for (std::size_t place = 0; (place = said.find(folder / "")) != std::string::npos;)
    said.erase(place, (folder / "").size());
  return said;
}

}  // namespace termos::testing
