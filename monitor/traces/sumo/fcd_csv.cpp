// SUMO's own CSV and that of its xml2csv.py name a column after the element and the attribute: vehicle_speed. With
// --output.column-header plain, the element is left out.

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "traces/formats.h"
#include "traces/parsing/columns.h"
#include "traces/parsing/csv_source.h"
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

class FcdCsvReader final : public CsvSource {
 public:
  FcdCsvReader(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options, const CsvHeader& header)
      : CsvSource(std::move(input), options, header),
        steps_(symbols, this->options(), [this](const Event& event) { add(event); }),
        decimals_(options.decimal, header.delimiter),
        timeColumn_(columnOf(kAnyTime, header.names)) {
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
      steps_.beginStep(decimals_.plain(timeText_));
    }
    for (std::size_t kind = 0; kind < columns_.size(); ++kind) {
      attributes_.clear();
      bool listed = false;
      for (const Column& column : columns_[kind]) {
        std::string_view cell = cells[column.place];
        if (!column.isName && !cell.empty() && !isNumber(cell)) cell = arena().copy(decimals_.plain(cell));
        if (!cell.empty()) attributes_.push_back({column.name, cell});
        listed = listed || (column.showsTraveller && !cell.empty());
      }
      if (listed) steps_.addTraveller(static_cast<FcdSteps::Kind>(kind), attributes_, arena());
    }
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
  std::vector<FcdSteps::Attribute> attributes_;
};

}  // namespace

bool looksLikeFcdCsv(std::string_view head, const TraceOptions& /*options*/) {
  return findHeader(head, kStepTime).has_value();
}

std::unique_ptr<EventSource> readFcdCsv(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options) {
  const std::optional<CsvHeader> header = findHeader(wholeLinesOf(input->bytes()), kAnyTime);
  if (!header) throw Error(fmt::format("{}:1: not SUMO's FCD as CSV: no column is named timestep_time", input->name()));
  return std::make_unique<FcdCsvReader>(std::move(input), symbols, options, *header);
}

}  // namespace termos
