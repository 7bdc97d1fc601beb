// SUMO's own CSV and that of its xml2csv.py name a column after the element and the attribute: vehicle_speed. With
// --output.column-header plain, the element is left out. SUMO's own CSV has no row for a step without travellers, so
// a gap in the times means that everybody had left.

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "traces/formats.h"
#include "traces/parsing/columns.h"
#include "traces/parsing/csv_source.h"
#include "traces/parsing/dates.h"
#include "traces/parsing/decimals.h"
#include "traces/sumo/fcd_steps.h"

namespace termos {
namespace {

using Names = std::vector<std::string>;

constexpr ColumnRole kStepTime{"t", "timesteptime"};
constexpr ColumnRole kAnyTime{"t", "timesteptime time"};

std::size_t columnOf(const ColumnRole& role, const Names& names) {
  return std::ranges::find_if(names, [&](const std::string& name) { return role.isUsual(name); }) - names.begin();
}

std::optional<CsvHeader> findHeader(std::string_view head, const ColumnRole& time) {
  return findCsvHeader(head, [&](const Names& names) { return columnOf(time, names) < names.size(); });
}

/// The times of the steps that are in sight, each once.
std::vector<Time> firstSteps(std::string_view head, const CsvHeader& header) {
  const std::size_t column = columnOf(kAnyTime, header.names);
  const Texts lines = firstLines(head);
  Decimals decimals("comma", header.delimiter);
  std::vector<Time> times;
  for (std::size_t i = header.line; i < lines.size(); ++i) {
    const Names cells = splitCsvLine(lines[i], header.delimiter).value_or(Names());
    if (cells.size() != header.names.size()) continue;
    const std::string_view cell = cells[column];
    const std::optional<Time> time = cell.find(':') != std::string_view::npos ? parseClock(cell)
                                     : isNumber(cell)                         ? parseTime(cell)
                                                                              : parseTime(decimals.plain(cell));
    if (time && (times.empty() || *time != times.back())) times.push_back(*time);
  }
  return times;
}

/// Any table has a time, an id, x and y. Only FCD has several of these beside them.
bool isPlainFcdHeader(const Names& names) {
  constexpr ColumnRole kOfSumo{"", "angle pos lane edge slope poslat signals odometer leaderid leadergap"};
  const auto has = [&](std::string_view key) { return columnOf({"", key}, names) < names.size(); };
  const auto ofSumo = [&](const std::string& name) { return kOfSumo.isUsual(name); };
  const auto withUnit = [](const std::string& name) { return !parseHeading(name).unit.empty(); };
  return has("time") && has("id") && has("x") && has("y") && std::ranges::count_if(names, ofSumo) >= 3 &&
         std::ranges::none_of(names, withUnit);
}

class FcdCsvReader final : public CsvSource {
 public:
  FcdCsvReader(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options, const CsvHeader& header)
      : CsvSource(std::move(input), options, header),
        steps_(symbols, this->options(), [this](const Event& event) { add(event); }),
        decimals_(options.decimal, header.delimiter),
        timeColumn_(columnOf(kAnyTime, header.names)) {
    const std::vector<Time> times = firstSteps(wholeLinesOf(this->input().bytes()), header);
    for (std::size_t i = 1; i < times.size(); ++i) noteGap(times[i - 1], times[i]);
    for (std::size_t i = 0; i < header.names.size(); ++i) {
      if (i != timeColumn_ && !header.names[i].empty()) addColumn(i, header.names[i]);
    }
    const auto hasPlace = [](const std::vector<Column>& columns) {
      return std::ranges::count(columns, "x", &Column::name) > 0;
    };
    if (header.names.size() > 1 && std::ranges::none_of(columns_, hasPlace)) {
      fail(header.line,
           fmt::format("not SUMO's FCD: there is no vehicle_x or person_x among {}", listColumns(header.names)));
    }
  }

 private:
  struct Column {
    std::size_t place = 0;
    std::string name;
    bool isName = false;
    bool showsTraveller = false;  ///< A column that somebody added may be filled in any row.
  };

  void addColumn(std::size_t place, const std::string& heading) {
    const std::string lower = absl::AsciiStrToLower(heading);
    std::size_t kind = 0;
    std::size_t prefix = 0;
    for (std::size_t i = 0; i < FcdSteps::kKinds.size(); ++i) {
      const std::size_t size = FcdSteps::kKinds[i].size();
      if (!lower.starts_with(FcdSteps::kKinds[i]) || lower.find_first_of("_ ", size) != size) continue;
      kind = i;
      prefix = size + 1;
    }
    // SUMO's own names begin in lower case. One that does not was respelt by a spreadsheet or a person.
    std::string name = (heading[prefix] == lower[prefix] ? heading : lower).substr(prefix);
    if (std::ranges::count(columns_[kind], name, &Column::name) > 0) return;
    columns_[kind].push_back({place, name, FcdSteps::isName(name), prefix > 0 || name == "id" || name == "x"});
  }

  void readRow(const Texts& cells) override {
    if (cells[timeColumn_] != timeText_ || timeText_.empty()) {
      timeText_ = cells[timeColumn_];
      decimals_.learnFrom(timeText_);
      beginStep(FcdSteps::timeOf(decimals_.plain(timeText_)));
    }
    bool empty = true;
    for (std::size_t kind = 0; kind < columns_.size(); ++kind) {
      attributes_.clear();
      bool listed = false;
      for (const Column& column : columns_[kind]) {
        std::string_view cell = cells[column.place];
        if (!column.isName && !cell.empty() && (decimals_.mayUseComma() || !isNumber(cell))) {
          decimals_.learnFrom(cell);
          cell = arena().copy(decimals_.plain(cell));
        }
        if (!cell.empty()) attributes_.push_back({column.name, cell});
        listed = listed || (column.showsTraveller && !cell.empty());
      }
      if (listed) steps_.addTraveller(static_cast<FcdSteps::Kind>(kind), attributes_, arena());
      empty = empty && !listed;
    }
    listsEmptySteps_ = listsEmptySteps_ || empty;
  }

  void beginStep(Time time) {
    const Time before = steps_.time();
    if (before != kBeforeAll && !listsEmptySteps_) {
      // Times are rounded, so a gap may be a little longer than the step.
      const std::uint64_t gap = noteGap(before, time);
      if (gap > step_ && gap - step_ > step_ / 2) steps_.beginStep(before + static_cast<Duration>(step_));
    }
    steps_.beginStep(time);
  }

  std::uint64_t noteGap(Time before, Time after) {
    if (after <= before) return 0;
    const std::uint64_t gap = static_cast<std::uint64_t>(after) - static_cast<std::uint64_t>(before);
    step_ = std::min(step_, gap);
    return gap;
  }

  void loseLastRow(std::string_view why) override {
    steps_.abandonStep();
    cutOff(why);
  }

  void endRows() override {
    try {
      steps_.endStep();
    } catch (const Error& error) {
      fail(lineNumber(), error.what());
    }
    if (const auto warning = steps_.coordinates().warning()) warn(*warning);
  }

  FcdSteps steps_;
  Decimals decimals_;
  std::size_t timeColumn_;
  std::array<std::vector<Column>, FcdSteps::kKinds.size()> columns_;
  std::string timeText_;
  std::uint64_t step_ = kAfterAll;  ///< The shortest time between two steps so far.
  bool listsEmptySteps_ = false;
  std::vector<FcdSteps::Attribute> attributes_;
};

}  // namespace

bool looksLikeFcdCsv(std::string_view head, const TraceOptions& options) {
  if (findHeader(head, kStepTime)) return true;
  // These flags, like rows out of order, are for a table of positions.
  if (!options.columns.empty() || !options.timeUnit.empty()) return false;
  const std::optional<CsvHeader> header = findCsvHeader(head, isPlainFcdHeader);
  if (!header) return false;
  const std::vector<Time> times = firstSteps(head, *header);
  return std::ranges::is_sorted(times) && (!times.empty() || firstLines(head).size() <= header->line);
}

std::unique_ptr<EventSource> readFcdCsv(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options) {
  const std::optional<CsvHeader> header = findHeader(wholeLinesOf(input->bytes()), kAnyTime);
  if (!header) throw Error(fmt::format("{}:1: not SUMO's FCD as CSV: no column is named timestep_time", input->name()));
  return std::make_unique<FcdCsvReader>(std::move(input), symbols, options, *header);
}

}  // namespace termos
