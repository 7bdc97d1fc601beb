#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "traces/parsing/csv_source.h"
#include "traces/trace_options.h"

namespace termos {

/// Which column of a contact list holds what. With none of `end`, `duration` and `state`, a row is a sighting.
struct ContactLayout {
  std::size_t a = 0;
  std::size_t b = 0;
  std::size_t start = 0;
  std::optional<std::size_t> end;
  std::optional<std::size_t> duration;
  std::optional<std::size_t> state;  ///< Up or down.
  std::optional<std::size_t> date;

  CsvHeader header{.delimiter = ' '};  ///< On line 0 if there is none, or its names come from a comment.
  std::string_view separators;         ///< Of a line without the header's delimiter.
  bool rowsMayBeginWithHash = false;
  std::vector<std::string> warnings;

  bool isSightings() const { return !end && !duration && !state; }
  std::size_t width() const;
  std::string_view heading(std::size_t column) const;
  /// Replaces `cells`, which may point into `storage`. False if a quote is out of place.
  bool split(std::string_view line, Texts& cells, std::vector<std::string>& storage) const;
};

/// Throws Error if the columns are not clear, or the file's own headings say that it holds something else.
ContactLayout layOutContacts(std::string_view head, const TraceOptions& options);

}  // namespace termos
