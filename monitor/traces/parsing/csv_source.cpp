#include "traces/parsing/csv_source.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace termos {

/// Splits lines into cells. A cell in quotes may span lines.
class CsvSplitter {
 public:
  enum class Result : std::uint8_t { Row, Unfinished, BadQuote };

  explicit CsvSplitter(char delimiter) : delimiter_(delimiter) {
    constexpr std::size_t kGrowth = 1 << 12;
    csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
    csv_set_blk_size(&parser_, kGrowth);
    csv_set_term_func(&parser_, [](unsigned char c) { return c == '\n' ? 1 : 0; });
  }
  CsvSplitter(const CsvSplitter&) = delete;
  CsvSplitter& operator=(const CsvSplitter&) = delete;
  ~CsvSplitter() { csv_free(&parser_); }

  Result split(std::string_view line, Texts& cells) {
    if (std::exchange(rowEnded_, false)) {
      text_.clear();
      ends_.clear();
    }
    line = withoutByteOrderMark(line.ends_with('\r') ? line.substr(0, line.size() - 1) : line);
    if (!feed(line) || !feed("\n")) return Result::BadQuote;
    if (!rowEnded_) return Result::Unfinished;
    cells.clear();
    std::size_t first = 0;
    for (const std::size_t end : ends_) {
      cells.push_back(trimmed(std::string_view(text_).substr(first, end - first)));
      first = end;
    }
    return Result::Row;
  }

 private:
  bool feed(std::string_view bytes) {
    const auto endRow = [](int /*lineEnd*/, void* self) { static_cast<CsvSplitter*>(self)->rowEnded_ = true; };
    return csv_parse(&parser_, bytes.data(), bytes.size(), endCell, endRow, this) == bytes.size();
  }

  static void endCell(void* text, std::size_t size, void* splitter) {
    auto& self = *static_cast<CsvSplitter*>(splitter);
    if (text == nullptr && self.delimiter_ == ' ') return;
    if (size > 0) self.text_.append(static_cast<const char*>(text), size);
    self.ends_.push_back(self.text_.size());
  }

  char delimiter_;
  csv_parser parser_{};
  std::string text_;
  std::vector<std::size_t> ends_;
  bool rowEnded_ = false;
};

std::optional<std::vector<std::string>> splitCsvLine(std::string_view line, char delimiter) {
  Texts cells;
  CsvSplitter splitter(delimiter);
  if (splitter.split(line, cells) != CsvSplitter::Result::Row) return std::nullopt;
  return std::vector<std::string>(cells.begin(), cells.end());
}

std::optional<CsvHeader> findCsvHeader(std::string_view head,
                                       const std::function<bool(const std::vector<std::string>&)>& fits) {
  constexpr std::size_t kLongestTitle = 100;
  const Texts lines = firstLines(head);
  // Spaces come last, because they split any title into words.
  for (const std::string_view delimiters : {";\t,|", " "}) {
    for (std::size_t i = 0; i < std::min(lines.size(), kLongestTitle); ++i) {
      for (const char delimiter : delimiters) {
        std::string_view line = withoutByteOrderMark(lines[i]);
        if (line.starts_with("# ")) line.remove_prefix(2);
        const std::optional<std::vector<std::string>> names = splitCsvLine(line, delimiter);
        if (names && names->size() > 1 && fits(*names)) return CsvHeader{delimiter, i + 1, *names};
      }
    }
  }
  return std::nullopt;
}

CsvSource::CsvSource(std::unique_ptr<Input> input, const TraceOptions& options, CsvHeader header, bool headerIsRow)
    : LineSource(std::move(input), options),
      header_(std::move(header)),
      headerIsRow_(headerIsRow),
      splitter_(std::make_unique<CsvSplitter>(header_.delimiter)) {}

CsvSource::~CsvSource() = default;

void CsvSource::readUntrimmedLine(std::string_view line) {
  if (lineNumber() < header_.line + (headerIsRow_ ? 0 : 1)) return;
  // "#7" may be an id.
  const bool comment =
      line.starts_with("# ") || (line.starts_with('#') && isComment(line) && line.find(header_.delimiter) == line.npos);
  if (rowBytes_ > 0 || !comment) readLine(line);
}

void CsvSource::readLine(std::string_view line) {
  if (rowBytes_ == 0) rowLine_ = lineNumber();
  switch (splitter_->split(line, cells_)) {
    case CsvSplitter::Result::BadQuote:
      throw Error(
          fmt::format("a quote is out of place in the row that begins at line {}; a cell that has one must be "
                      "in quotes, with that one doubled",
                      rowLine_));
    case CsvSplitter::Result::Unfinished:
      rowBytes_ += line.size() + 1;
      if (rowBytes_ <= options().maxLineBytes) return;
      throw Error(fmt::format("a quote from line {} is not closed within --max-line-size", rowLine_));
    case CsvSplitter::Result::Row:
      rowBytes_ = 0;
      if (!std::ranges::all_of(cells_, &std::string_view::empty)) takeRow();
  }
}

void CsvSource::takeRow() {
  const std::size_t width = header_.names.size();
  while (cells_.size() > width && cells_.back().empty()) cells_.pop_back();
  if (cells_.size() > width) {
    throw Error(fmt::format("the row has {} cells, and the header {}{}", cells_.size(), width,
                            header_.delimiter == ',' ? "; a cell with a comma in it needs quotes" : ""));
  }
  // Some programs leave out the empty cells at a row's end, but then not only in the last.
  if (cells_.size() < width && lineIsOpen() && sawFullRow_ && !sawShortRow_) {
    return loseLastRow(fmt::format("line {} has {} of its {} cells and no line end; is the file cut short?",
                                   lineNumber(), cells_.size(), width));
  }
  (cells_.size() < width ? sawShortRow_ : sawFullRow_) = true;
  cells_.resize(width);
  if (headerIsRow_ || !std::ranges::equal(cells_, header_.names)) readRow(cells_);
}

void CsvSource::endLines() {
  if (rowBytes_ > 0) fail(rowLine_, "a quote is never closed");
  endRows();
}

}  // namespace termos
