#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/text.h"
#include "traces/foreign_files.h"
#include "traces/formats.h"
#include "traces/parsing/time_column.h"
#include "traces/positions/coordinates.h"
#include "traces/positions/layout.h"
#include "traces/positions/pace.h"

namespace termos {
namespace {

/// The first line that has as many cells as the last one in sight, and at least three.
std::optional<CsvHeader> findAnyHeader(std::string_view head) {
  const std::size_t lastLine = trimmed(head).rfind(lineEndOf(head));
  const std::optional<CsvHeader> last = findCsvHeader(
      trimmed(head).substr(lastLine + 1), [](const std::vector<std::string>& cells) { return cells.size() >= 3; });
  if (!last) return std::nullopt;
  return findCsvHeader(head, [&](const std::vector<std::string>& cells) {
    return cells.size() == last->names.size() && std::ranges::count(cells, "") + 3 <= std::ssize(cells);
  });
}

/// For a table that lacks the columns of positions: throws Error if it is plainly something else.
void refuseOtherTable(const Input& input, const CsvHeader& header) {
  const std::string_view head = wholeLinesOf(input.bytes());
  if (header.delimiter != ' ' && findPositionsHeader(head, ColumnChoice(""))) return;
  if (const std::optional<std::string> other = explainOtherText(head)) {
    throw Error(fmt::format("{}: {}", input.name(), *other));
  }
  const auto isOfMessages = [](const std::string& name) {
    return namesMessages(name) || isAmong(parseHeading(name).key, "sender receiver");
  };
  if (std::ranges::any_of(header.names, isOfMessages)) {
    throw Error(fmt::format("{}:{}: its columns are {}; {}", input.name(), header.line, listColumns(header.names),
                            explainMessageTable()));
  }
}

class PositionsCsvReader final : public CsvSource {
 public:
  PositionsCsvReader(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options,
                     const CsvHeader& header, PositionsLayout layout, bool headerIsRow)
      : CsvSource(std::move(input), options, header, headerIsRow),
        symbols_(symbols),
        layout_(std::move(layout)),
        decimals_(options.decimal, header.delimiter),
        coordinates_(this->options()),
        kept_(header.names.size()) {
    if (layout_.geographic) coordinates_.declareGeographic();
  }

 private:
  struct Row {
    Time time = 0;
    NodeId node = NodeId::None;
    Position position;
    std::span<const Value> attributes;  ///< Those of the layout, some missing.
  };

  void readRow(const Texts& cells) override {
    if (isMissingCell(cells[layout_.x.column]) && isMissingCell(cells[layout_.y.column]))
      return withoutFix_.note(lineNumber());
    kept_.add(cells, lineNumber());
  }

  void endRows() override {
    const KeptRows::Summaries summaries =
        kept_.dropSummaries(layout_.id ? std::vector{*layout_.id} : std::vector<std::size_t>(), layout_.time);
    warnOf(summaries.dropped, "a total, an average or the like");
    warn(summaries.warning);
    for (const std::size_t column :
         {layout_.x.column, layout_.y.column, layout_.z.value_or(layout_.x).column, layout_.time}) {
      for (const std::string_view cell : kept_.column(column)) decimals_.learnFrom(cell);
    }
    for (const std::size_t column : {layout_.x.column, layout_.y.column}) {
      warn(decimals_.warnOfThousands(kept_.column(column)));
    }
    try {
      rows_.resize(kept_.size());
      forEachRow(rows_.size(), [&](std::size_t row) { readPlace(row); });
      const TimeColumn times = readTimes();
      readAttributes();
      checkTracks();
      warnOfSums();
      warnOfPlainFcd();
      putInOrder();
      warnOfRepeats();
      // Degrees that were read as metres would upset it, and have a warning of their own.
      if (!coordinates_.warning()) checkPace(times);
    } catch (const RowError& error) {
      fail(kept_.line(error.row), error.what());
    }
    kept_ = KeptRows(0);
    warnOf(withoutFix_, "no position");
    if (layout_.droppedPlane) warn("took longitude and latitude; --columns x=…,y=… takes the other coordinates");
    if (const auto warning = coordinates_.warning()) warn(*warning);
  }

  void readPlace(std::size_t row) {
    const auto along = [&](std::string_view what, PositionsLayout::Axis axis) {
      const double number = numberOf(what, decimals_.plain(kept_.column(axis.column)[row])) * axis.scale;
      if (!std::isfinite(number)) refuseText(what, kept_.column(axis.column)[row], "smaller");
      return number;
    };
    Position& position = rows_[row].position;
    position.x = along(layout_.geographic ? "the longitude" : "x", layout_.x);
    position.y = along(layout_.geographic ? "the latitude" : "y", layout_.y);
    if (layout_.z && !isMissingCell(kept_.column(layout_.z->column)[row])) position.z = along("z", *layout_.z);
    const std::string_view id = layout_.id ? kept_.column(*layout_.id)[row] : onlyTrack_;
    rows_[row].node = symbols_.internNode(textOf("the id", idOfCell("the id", id)));
  }

  TimeColumn readTimes() {
    const Texts none;
    const Texts& dates = layout_.date ? kept_.column(*layout_.date) : none;
    TimeColumn column =
        readTimeColumn(kept_.column(layout_.time), header().names[layout_.time], dates, decimals_, options());
    warn(column.warning);
    warn(holdAgainstRemarks(column, head_));
    checkDays(column, dates, nodesOfRows());
    for (std::size_t row = 0; row < rows_.size(); ++row) rows_[row].time = column.times[row];
    return column;
  }

  std::vector<NodeId> nodesOfRows() const {
    std::vector<NodeId> nodes(rows_.size());
    std::ranges::transform(rows_, nodes.begin(), &Row::node);
    return nodes;
  }

  void readAttributes() {
    forEachRow(rows_.size(), [&](std::size_t row) {
      const std::span<Value> values = values_.allocate<Value>(layout_.attributes.size());
      for (std::size_t i = 0; i < values.size(); ++i) {
        const std::string& name = header().names[layout_.attributes[i]];
        if (row == 0) attributeNames_.push_back(symbols_.internName(name));
        const std::string_view cell = kept_.column(layout_.attributes[i])[row];
        values[i] = isMissingCell(cell) ? Value() : valueOf(name, cell).copyTo(values_);
      }
      rows_[row].attributes = values;
    });
  }

  Value valueOf(std::string_view name, std::string_view cell) {
    if (equalIgnoringCase(cell, "true") || equalIgnoringCase(cell, "false"))
      return Value::boolean(equalIgnoringCase(cell, "true"));
    const Value value = attributeOf(name, decimals_.plain(cell));
    return value.borrows() ? Value::text(cell) : value;
  }

  /// A wrong or missing id column would silently give one node that jumps about, or as many nodes as rows.
  void checkTracks() {
    const std::string choice = fmt::format("with --columns id=…, among {}", listColumns(header().names));
    if (!layout_.id) {
      const bool forward = rows_.empty() || rows_.front().time <= rows_.back().time;
      forEachRow(rows_.size(), [&](std::size_t row) {
        const Row& before = rows_[row > 0 ? row - 1 : 0];
        const bool same = rows_[row].time == before.time;
        if (same ? rows_[row].position == before.position : (rows_[row].time > before.time) == forward) return;
        if (!ColumnChoice(options().columns).has("id")) {
          throw Error(
              "a time repeats or goes back, as if there were several tracks, but no column has a usual name for "
              "an id; name it " +
              choice + " (id= alone says that all is one track)");
        }
      });
      return;
    }
    std::vector<NodeId> nodes = nodesOfRows();
    std::ranges::sort(nodes);
    if (nodes.size() > 2 && std::ranges::adjacent_find(nodes) == nodes.end() && rows_[0].time != rows_[1].time) {
      warn(fmt::format("\"{}\" differs in every row, so no node moves; if it only counts the rows, name the id {}",
                       header().names[*layout_.id], choice));
    }
  }

  /// A total or an average under a label that is not known.
  void warnOfSums() {
    if (rows_.size() < 3 || std::ranges::count(rows_, rows_.back().node, &Row::node) > 1) return;
    const auto above = std::span(rows_).first(rows_.size() - 1);
    const auto isSumOver = [&](std::size_t count, const auto& number) {
      double sum = 0;
      for (const Row& row : above) sum += number(row);
      return std::abs(sum / static_cast<double>(count) - number(rows_.back())) < 1e-6 * std::abs(number(rows_.back()));
    };
    const auto placeIsSumOver = [&](std::size_t count) {
      return isSumOver(count, [](const Row& row) { return row.position.x; }) &&
             isSumOver(count, [](const Row& row) { return row.position.y; });
    };
    const auto sinceFirst = [&](const Row& row) {
      return static_cast<double>(row.time) - static_cast<double>(rows_[0].time);
    };
    const bool sums = placeIsSumOver(1);
    if (sums || (placeIsSumOver(above.size()) && isSumOver(above.size(), sinceFirst))) {
      warn(fmt::format("line {} was read as a node, but holds the {} of the rows above it", kept_.line(above.size()),
                       sums ? "sums" : "averages"));
    }
  }

  /// With few attributes, FCD's plain header is that of any table. SUMO's decimals hint at it, with its
  /// semicolons or a lane.
  void warnOfPlainFcd() {
    constexpr std::array kStart = {"time", "id", "x", "y"};
    const std::vector<std::string>& names = header().names;
    const bool likeSumo = header().delimiter == ';' || std::ranges::count(names, "lane") > 0;
    if (rows_.empty() || !options().format.empty() || !likeSumo ||
        std::ranges::mismatch(kStart, names).in1 != kStart.end() || !kept_.column(0).front().ends_with(".00")) {
      return;
    }
    warn("nobody leaves a table of positions; if this is SUMO's FCD, pass --format fcd-csv, or else --format csv");
  }

  void checkPace(const TimeColumn& times) {
    PaceCheck check(header().names, layout_.attributes);
    for (const std::size_t index : order_) {
      const Row& row = rows_[index];
      check.add(row.node, row.time, row.position, row.attributes);
    }
    try {
      warn(check.judge(times));
    } catch (const Error& error) {
      fail(0, error.what());
    }
  }

  void putInOrder() {
    order_.resize(rows_.size());
    std::iota(order_.begin(), order_.end(), 0);
    if (coordinates_.isGeographic()) dropNullIsland();
    std::ranges::stable_sort(order_, [&](std::size_t left, std::size_t right) {
      const Row& a = rows_[left];
      const Row& b = rows_[right];
      return a.time != b.time ? a.time < b.time : symbols_.node(a.node) < symbols_.node(b.node);
    });
    for (const std::size_t row : order_) {
      try {
        rows_[row].position = coordinates_.toMetres(rows_[row].position);
      } catch (const Error& error) {
        throw RowError(row, error.what());
      }
    }
  }

  /// A spreadsheet that saves dates without their seconds makes these, and so does a wrong id column.
  void warnOfRepeats() {
    SkippedLines skipped;
    for (std::size_t i = 1; i < order_.size(); ++i) {
      const Row& a = rows_[order_[i - 1]];
      const Row& b = rows_[order_[i]];
      if (a.time == b.time && a.node == b.node && a.position != b.position) skipped.note(kept_.line(order_[i - 1]));
    }
    if (skipped.count == 0) return;
    warn(
        fmt::format("a later row puts the same node elsewhere at the same time, and prevails, in {} from line {} on; "
                    "are the id and the time whole?",
                    counted(skipped.count, "case"), skipped.first));
  }

  /// Receivers write 0,0 while they have no fix.
  void dropNullIsland() {
    const auto offset = [&](std::size_t row) { return std::hypot(rows_[row].position.x, rows_[row].position.y); };
    if (std::ranges::none_of(order_, [&](std::size_t row) { return offset(row) > 0; })) return;
    if (std::ranges::any_of(order_, [&](std::size_t row) { return offset(row) > 0 && offset(row) < 2; })) return;
    SkippedLines skipped;
    std::erase_if(order_, [&](std::size_t row) {
      if (offset(row) == 0) skipped.note(kept_.line(row));
      return offset(row) == 0;
    });
    warnOf(skipped, "longitude and latitude are 0, far from all the others");
  }

  bool addKept() override {
    if (added_ == order_.size()) return false;
    const Row& row = rows_[order_[added_++]];
    const std::span<Field> fields = arena().allocate<Field>(row.attributes.size());
    std::size_t count = 0;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (!row.attributes[i].isMissing()) fields[count++] = {attributeNames_[i], row.attributes[i].copyTo(arena())};
    }
    Event event{.time = row.time, .kind = EventKind::Position, .node = row.node, .fields = fields.first(count)};
    event.position = row.position;
    add(event);
    return true;
  }

  std::optional<double> shareAdded() const override {
    return static_cast<double>(added_) / static_cast<double>(order_.size());
  }

  Symbols& symbols_;
  PositionsLayout layout_;
  Decimals decimals_;
  Coordinates coordinates_;
  std::string onlyTrack_ = stemOf(input().isNamedFile() ? input().name() : "track");
  std::string head_{wholeLinesOf(input().bytes())};
  KeptRows kept_;
  Arena values_;
  std::vector<NameId> attributeNames_;
  std::vector<Row> rows_;
  std::vector<std::size_t> order_;
  std::size_t added_ = 0;
  SkippedLines withoutFix_;
};

}  // namespace

bool looksLikePositionsCsv(std::string_view head, const TraceOptions& options) {
  return findPositionsHeader(head, ColumnChoice(options.columns)).has_value();
}

bool looksLikeTable(std::string_view head, const TraceOptions& /*options*/) {
  const std::optional<CsvHeader> header = findAnyHeader(head);
  return header && header->delimiter != ' ' && head.find('\0') == std::string_view::npos;
}

std::unique_ptr<EventSource> readPositionsCsv(std::unique_ptr<Input> input, Symbols& symbols,
                                              const TraceOptions& options) {
  const ColumnChoice choice(options.columns);
  const std::string_view head = wholeLinesOf(input->bytes());
  std::optional<CsvHeader> header = findPositionsHeader(head, choice.allByNumber() ? ColumnChoice("") : choice);
  if (!header) header = findAnyHeader(head);
  if (!header) throw Error(fmt::format("{}:1: expected a table with columns for time and position", input->name()));
  PositionsLayout layout;
  bool headerIsRow = false;
  try {
    layout = layOutPositions(header->names, choice);
    headerIsRow = isNumber(Decimals("point", header->delimiter).plain(header->names[layout.x.column]));
    if (headerIsRow) layout.attributes.clear();
    for (const std::size_t column : layout.attributes) textOf("the header", header->names[column]);
  } catch (const Error& error) {
    if (options.columns.empty()) refuseOtherTable(*input, *header);
    const bool bare = options.format.empty() && options.columns.empty() && std::ranges::any_of(header->names, isNumber);
    throw Error(fmt::format("{}:{}: {}{}", input->name(), header->line, error.what(),
                            bare ? "; if these are contacts, pass --format contacts" : ""));
  }
  return std::make_unique<PositionsCsvReader>(std::move(input), symbols, options, *header, layout, headerIsRow);
}

}  // namespace termos
