#include "lsp/trace_names.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"
#include "inspect/survey.h"
#include "io/text.h"
#include "session/pump.h"

namespace termos::lsp {
namespace {

namespace fs = std::filesystem;

std::string countsOf(const Topic& topic) {
  std::vector<std::string> counts;
  for (std::size_t kind = 0; kind < topic.events.size(); ++kind) {
    if (topic.events[kind] > 0) counts.push_back(counted(topic.events[kind], spelling(static_cast<EventKind>(kind))));
  }
  return fmt::to_string(fmt::join(counts, " and "));
}

void addTopic(Topic::Kind kind, NameId name, const Topic& topic, const Symbols& symbols, TraceNames& names) {
  Summaries fields;
  for (const auto& [field, values] : topic.fields) fields.emplace(symbols.name(field), describeField(values));
  if (kind == Topic::Kind::Attributes) names.attributes.merge(fields);
  if (kind == Topic::Kind::Links) {
    for (const auto& [label, count] : topic.parts[indexOf(Topic::Part::Label)].distinct) {
      names.linkLabels.emplace(formatNodeId(label), counted(count, "event"));
    }
  }
  if (kind < Topic::Kind::Message) return;
  NamesWithFields& shelf = kind == Topic::Kind::Table    ? names.tables
                           : kind == Topic::Kind::Action ? names.actions
                                                         : names.messages;
  shelf.names.emplace(symbols.name(name), countsOf(topic));
  shelf.fields.emplace(symbols.name(name), std::move(fields));
}

TraceNames readNames(const TraceInput& input, const std::atomic<bool>& abandoned) {
  TraceNames names;
  Symbols symbols;
  Survey survey(symbols);
  try {
    for (const std::string& path : input.paths) {
      // Reading a pipe or a device might never end, or take the editor's own messages.
      if (fs::is_other(fs::status(path))) throw Error(path + ": this is not a regular file");
    }
    const std::unique_ptr<EventSource> source = openTraces(input, symbols);
    pump(
        *source, [&] { return abandoned.load(); }, [&](const Batch& batch) { survey.add(batch); });
  } catch (const std::exception& error) {
    names.trouble = error.what();
  }
  for (const auto& [key, topic] : survey.topics) addTopic(key.first, key.second, topic, symbols, names);
  return names;
}

std::vector<fs::file_time_type> writeTimesOf(const TraceInput& input) {
  std::vector<fs::file_time_type> times;
  std::error_code missing;
  for (const std::string& path : input.paths) times.push_back(fs::last_write_time(path, missing));
  return times;
}

}  // namespace

std::vector<TraceComment> traceCommentsOf(const Document& document) {
  constexpr std::string_view kMark = "trace:";
  const auto trimmed = [](std::string_view text, const char* blanks) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
  };
  std::vector<TraceComment> found;
  for (const Lexeme& comment : document.skim().comments) {
    const std::string_view words = trimmed(comment.text, "# \t");
    if (!comment.beginsLine || !words.starts_with(kMark)) continue;
    const std::string_view path = trimmed(words.substr(kMark.size()), " \t");
    if (!path.empty()) found.push_back({comment, fs::absolute(document.source().path).parent_path() / path});
  }
  return found;
}

void TraceLibrary::Reading::begin() {
  writeTimes = writeTimesOf(input);
  coming = std::async(std::launch::async, [this] { return readNames(input, abandoned); });
}

TraceLibrary::TraceLibrary(TraceInput given) {
  if (given.paths.empty()) return;
  Reading& reading = readings_[""];
  reading.input = std::move(given);
  reading.begin();
}

const TraceNames* TraceLibrary::given() const {
  return readings_.contains("") ? readings_.at("").names.get() : nullptr;
}

const TraceNames* TraceLibrary::at(const fs::path& path) {
  const auto [entry, isNew] = readings_.try_emplace(path);
  if (isNew) {
    entry->second.input.paths = {path};
    entry->second.begin();
  }
  return entry->second.names.get();
}

std::vector<const TraceNames*> TraceLibrary::chosenBy(const Document& document) {
  std::vector<const TraceNames*> chosen;
  for (const TraceComment& comment : traceCommentsOf(document)) chosen.push_back(at(comment.path));
  if (chosen.empty()) chosen.push_back(given());
  std::erase(chosen, nullptr);
  return chosen;
}

void TraceLibrary::rereadChanged() {
  for (auto& [path, reading] : readings_) {
    if (!reading.coming.valid() && reading.writeTimes != writeTimesOf(reading.input)) reading.begin();
  }
}

bool TraceLibrary::isReading() const {
  return std::ranges::any_of(readings_, [](const auto& entry) { return entry.second.coming.valid(); });
}

bool TraceLibrary::collect(std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  bool collected = false;
  for (auto& [path, reading] : readings_) {
    if (!reading.coming.valid() || reading.coming.wait_until(deadline) != std::future_status::ready) continue;
    reading.names = std::make_unique<const TraceNames>(reading.coming.get());
    collected = true;
  }
  return collected;
}

}  // namespace termos::lsp
