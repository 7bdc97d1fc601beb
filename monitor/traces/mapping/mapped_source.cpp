#include "traces/mapping/mapped_source.h"

namespace termos {

std::vector<std::string> warningsOfInputs(const Mapping& mapping, const RecordSorter& sorter) {
  std::vector<std::string> warnings;
  for (std::size_t i = kBuiltInInputs; i < mapping.inputs.size(); ++i) {
    const MappingInput& input = mapping.inputs[i];
    // The names of other formats' inputs are checked before anything is read.
    if (mapping.format == Mapping::Format::JsonLines && input.isNeeded && !input.isChoice && !sorter.saw(i)) {
      warnings.push_back(fmt::format("no line had a value at \"{}\" ({})", printable(input.name), input.place));
    }
    if (!input.asConstant.empty() && sorter.saw(i) && !input.isNeeded) {
      warnings.push_back(fmt::format(R"("{0}" was taken as that very text ({1}); "{{{0}}}" is the input of that name)",
                                     printable(input.name), input.asConstant));
    }
  }
  return warnings;
}

}  // namespace termos
