#pragma once

// The names in the traces that the user has chosen, for completion and hover.

#include <atomic>
#include <chrono>
#include <filesystem>
#include <future>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "lsp/document.h"
#include "session/trace_set.h"

namespace termos::lsp {

/// Each name, with what the trace has of it in a few words.
using Summaries = std::map<std::string, std::string>;

/// Messages, actions or tables.
struct NamesWithFields {
  Summaries names;
  std::map<std::string, Summaries> fields;
};

struct TraceNames {
  NamesWithFields messages;
  NamesWithFields actions;
  NamesWithFields tables;
  Summaries attributes;
  Summaries linkLabels;
  std::string trouble;  ///< Why it could not be read to its end.
};

/// A comment `# trace: PATH`.
struct TraceComment {
  const Lexeme& comment;
  std::filesystem::path path;  ///< From the document's folder.
};

std::vector<TraceComment> traceCommentsOf(const Document& document);

/// Reads each trace on a thread of its own, so that typing never waits.
class TraceLibrary {
 public:
  /// `given` is from the command line. It serves the documents that choose no trace themselves.
  explicit TraceLibrary(TraceInput given);

  /// These two give null while the trace is being read, and if there is none.
  const TraceNames* given() const;
  const TraceNames* at(const std::filesystem::path& path);
  /// Those that are ready.
  std::vector<const TraceNames*> chosenBy(const Document& document);

  /// Begins again on the files that have changed. Their old names serve meanwhile.
  void rereadChanged();
  bool isReading() const;
  /// Takes in what the threads have finished, and says whether there was anything.
  bool collect(std::chrono::milliseconds patience = {});

 private:
  struct Reading {
    ~Reading() { abandoned = true; }
    void begin();

    TraceInput input;
    std::vector<std::filesystem::file_time_type> writeTimes;
    std::atomic<bool> abandoned = false;
    std::future<TraceNames> coming;  ///< Its destructor waits for the thread, which reads the members above.
    std::unique_ptr<const TraceNames> names;
  };

  /// By path; that of the command line's traces is empty.
  std::map<std::filesystem::path, Reading> readings_;
};

}  // namespace termos::lsp
