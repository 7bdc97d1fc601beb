#include <fmt/format.h>

#include "language/suggest.h"
#include "traces/mapping/mapped_source.h"
#include "traces/mapping/readers.h"
#include "traces/parsing/columns.h"
#include "traces/parsing/csv_source.h"
#include "traces/parsing/kept_rows.h"

namespace termos {
namespace {

using Headings = std::vector<std::string>;

/// "Node ID" is "node_id" too, unless the table has both.
std::optional<std::size_t> columnOfInput(const Headings& names, const MappingInput& input) {
  auto found = std::ranges::find(names, input.name);
  if (found == names.end() && input.isNeeded) {
    const Headings words = parseHeading(input.name).words;
    found = std::ranges::find_if(
        names, [&](const std::string& name) { return !words.empty() && parseHeading(name).words == words; });
  }
  return found == names.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - names.begin()));
}

const MappingInput* firstLacking(const Headings& names, const Mapping& mapping) {
  const auto lacking = std::ranges::find_if(mapping.inputs, [&](const MappingInput& input) {
    return input.isNeeded && !input.isChoice && !columnOfInput(names, input);
  });
  return lacking == mapping.inputs.end() ? nullptr : &*lacking;
}

bool hasAnyInput(const Headings& names, const Mapping& mapping) {
  return std::ranges::any_of(mapping.inputs,
                             [&](const MappingInput& input) { return input.isNeeded && columnOfInput(names, input); });
}

std::optional<CsvHeader> findMappedHeader(std::string_view head, const Mapping& mapping) {
  return findCsvHeader(head, [&](const Headings& names) {
    if (!mapping.columns.empty()) return names.size() == mapping.columns.size();
    return firstLacking(names, mapping) == nullptr && hasAnyInput(names, mapping);
  });
}

[[noreturn]] void refuseHeadings(const std::string& table, const Headings& names, const Mapping& mapping) {
  const MappingInput* lacking = firstLacking(names, mapping);
  const std::optional<std::string> meant = lacking != nullptr ? likelyMeant(lacking->name, names) : std::nullopt;
  throw Error(fmt::format(
      "{}: {} has no column \"{}\"; {}", lacking != nullptr ? lacking->place : mapping.files.front(), table,
      printable(lacking != nullptr ? lacking->name : "of the mapping's"),
      meant ? fmt::format("did you mean \"{}\"?", printable(*meant))
            : fmt::format("its columns are {}. For a table without a header, name them with columns = [\"time\", …]",
                          listColumns(names))));
}

/// Whether it has numbers, and has them just where the full row has.
bool isRowLike(const Headings& cells, const Headings& full) {
  bool hasNumber = false;
  for (std::size_t i = 0; i < std::min(cells.size(), full.size()); ++i) {
    if (isMissingCell(cells[i]) || isMissingCell(full[i])) continue;
    const auto isNumeric = [](const std::string& cell) { return cell.find_first_of("+-.0123456789") == 0; };
    if (isNumeric(cells[i]) != isNumeric(full[i])) return false;
    hasNumber = hasNumber || isNumeric(cells[i]);
  }
  return hasNumber && cells.size() > 1;
}

/// A table without a header was found by its first full row. Moves its start up to any shorter or longer row before
/// that, and returns the lines that still lie above it.
SkippedLines takeInLeadingRows(std::string_view head, CsvHeader& header) {
  SkippedLines skipped;
  const Texts lines = firstLines(head);
  for (std::size_t i = 0; i + 1 < header.line; ++i) {
    if (trimmed(lines[i]).empty() || isComment(trimmed(lines[i]))) continue;
    if (isRowLike(splitCsvLine(lines[i], header.delimiter).value_or(Headings()), header.names)) {
      header.line = i + 1;
    } else {
      skipped.note(i + 1);
    }
  }
  return skipped;
}

class MappedTableReader final : public MappedSource<CsvSource> {
 public:
  MappedTableReader(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options,
                    const CsvHeader& header, bool headerIsRow, SkippedLines above)
      : MappedSource({options.mapping, symbols, header.delimiter}, std::move(input), options, header, headerIsRow) {
    warnOf(above, fmt::format("not the {} that the mapping names", counted(header.names.size(), "column")));
    for (std::size_t i = kBuiltInInputs; i < mapping().inputs.size(); ++i) {
      const auto column = columnOfInput(header.names, mapping().inputs[i]);
      if (column) columns_.emplace_back(*column, i);
      if (!column || !mapping().inputs[i].isNeeded || std::ranges::count(header.names, header.names[*column]) == 1)
        continue;
      fail(header.line, fmt::format("two columns are named \"{}\"", printable(header.names[*column])));
    }
  }

 private:
  void readRow(const Texts& cells) override {
    const bool hasGap = std::ranges::any_of(columns_, [&](const auto& column) { return cells[column.first].empty(); });
    if (hasGap && isSummaryLabel(cells.front())) return totals_.note(lineNumber());
    row_.clear();
    fmt::format_to(std::back_inserter(row_), "{}", fmt::join(cells, std::string_view(&header().delimiter, 1)));
    Texts& record = newRecord(row_, {lineNumber()});
    for (const auto& [column, input] : columns_) {
      if (isMissingCell(cells[column])) continue;
      record[input] =
          mapping().inputs[input].isNeeded ? idOfCell(header().names[column], cells[column]) : cells[column];
    }
    takeRecord();
  }

  void endRows() override {
    warnOf(totals_, "a total, an average or the like");
    endRecords("line");
  }

  std::vector<std::pair<std::size_t, std::size_t>> columns_;  ///< Each with its input.
  std::string row_;
  SkippedLines totals_;
};

}  // namespace

bool fitsTableMapping(std::string_view head, const Mapping& mapping) {
  return findMappedHeader(head, mapping).has_value();
}

std::unique_ptr<EventSource> readMappedTable(std::unique_ptr<Input> input, Symbols& symbols,
                                             const TraceOptions& options) {
  const Mapping& mapping = *options.mapping;
  const std::string_view head = wholeLinesOf(input->bytes());
  std::optional<CsvHeader> header = findMappedHeader(head, mapping);
  bool headerIsRow = false;
  SkippedLines above;
  if (!mapping.columns.empty()) {
    if (firstLacking(mapping.columns, mapping) != nullptr)
      refuseHeadings("the list of columns", mapping.columns, mapping);
    if (!header) {
      throw Error(fmt::format("{}: no row has the {} that {} names", input->name(),
                              counted(mapping.columns.size(), "column"), mapping.files.front()));
    }
    headerIsRow = header->names != mapping.columns;
    if (headerIsRow) above = takeInLeadingRows(head, *header);
    header->names = mapping.columns;
  }
  if (!header) {
    header = findCsvHeader(head, [&](const Headings& names) { return hasAnyInput(names, mapping); });
    if (!header) header = findCsvHeader(head, [](const Headings& /*names*/) { return true; });
    if (!header) throw Error(fmt::format("{}:1: expected a table, as {} says", input->name(), mapping.files.front()));
    refuseHeadings(input->name(), header->names, mapping);
  }
  return std::make_unique<MappedTableReader>(std::move(input), symbols, options, *header, headerIsRow, above);
}

}  // namespace termos
