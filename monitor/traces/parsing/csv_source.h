#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "traces/line_source.h"
#include "traces/parsing/words.h"

namespace termos {

/// A table's first row, below any title.
struct CsvHeader {
  char delimiter = ',';  ///< A space stands for any run of them.
  std::size_t line = 0;
  std::vector<std::string> names;
};

/// The cells of a row that is one line. Empty if a quote is out of place or not closed.
std::optional<std::vector<std::string>> splitCsvLine(std::string_view line, char delimiter);

/// The first line that `fits` when it is split by one of the usual delimiters.
std::optional<CsvHeader> findCsvHeader(std::string_view head,
                                       const std::function<bool(const std::vector<std::string>&)>& fits);

class CsvSplitter;

/// The rows of a table. Blank ones, comments and repeats of the header are left out.
class CsvSource : public LineSource {
 public:
  /// With `headerIsRow` the table has no names, and begins with that line.
  CsvSource(std::unique_ptr<Input> input, const TraceOptions& options, CsvHeader header, bool headerIsRow = false);
  ~CsvSource() override;

 protected:
  /// As many cells as the header has, without quotes or blanks around them.
  virtual void readRow(const Texts& cells) = 0;
  virtual void endRows() = 0;
  /// Before endRows, in place of readRow: the file stops in the middle of its last row.
  virtual void loseLastRow(std::string_view why) { doubt(why); }

  const CsvHeader& header() const { return header_; }

 private:
  void readUntrimmedLine(std::string_view line) final;
  void readLine(std::string_view line) final;
  void endLines() final;
  void takeRow();

  CsvHeader header_;
  bool headerIsRow_;
  std::unique_ptr<CsvSplitter> splitter_;
  Texts cells_;
  bool sawFullRow_ = false;
  bool sawShortRow_ = false;
  std::size_t rowLine_ = 0;
  std::size_t rowBytes_ = 0;  ///< Of a row that goes on in the next line.
};

}  // namespace termos
