#include <absl/strings/str_split.h>

#include "traces/captures/capture_files.h"
#include "traces/mapping/mapped_source.h"
#include "traces/mapping/readers.h"
#include "traces/mapping/tshark_runs.h"

namespace termos {
namespace {

class TsharkReader final : public MappedSource<LineSource> {
 public:
  TsharkReader(std::unique_ptr<TsharkRuns> runs, std::vector<CaptureFile> files, Symbols& symbols,
               const TraceOptions& options)
      : MappedSource({options.mapping, symbols}, runs->takeText(), options),
        runs_(std::move(runs)),
        files_(std::move(files)),
        owners_(nodesOfCaptures(files_)),
        symbols_(symbols) {
    callInput(nameOfCaptures(files_));
  }

  ~TsharkReader() override { closeInput(); }

 private:
  void readUntrimmedLine(std::string_view line) override {
    if (line.starts_with(TsharkRuns::kCaptureMark)) {
      file_ = static_cast<std::size_t>(integerOf("a capture's number", line.substr(1)));
      inputs_.clear();
    } else if (!line.empty()) {
      readLine(line);
    }
  }

  void readLine(std::string_view line) override {
    cells_.clear();
    for (const absl::string_view cell : absl::StrSplit(absl::string_view(line.data(), line.size()), '\t')) {
      cells_.emplace_back(cell.data(), cell.size());
    }
    if (inputs_.empty()) return readFieldNames();
    if (cells_.size() != inputs_.size()) refuseText("a line of tshark's", line, "a value for each field");
    const RecordPlace place{static_cast<std::size_t>(integerOf("a packet's number", cells_[0])), file_};
    Texts& record = newRecord(cells_[1], place);
    record[kFileInput] = owners_[file_].node;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      if (inputs_[i] < record.size()) record[inputs_[i]] = cells_[i];
    }
    try {
      takeRecord();
    } catch (const Error& error) {
      throw PlacedError(placed(place, error.what()));
    }
  }

  void readFieldNames() {
    const std::vector<MappingInput>& inputs = mapping().inputs;
    for (const std::string_view name : cells_) {
      inputs_.push_back(
          static_cast<std::size_t>(std::ranges::find(inputs, name, &MappingInput::name) - inputs.begin()));
    }
  }

  void endLines() override {
    const TsharkRuns::Trouble trouble = runs_->trouble();
    if (!trouble.error.empty()) throw Error(trouble.error);
    endRecords("packet");
    for (const std::size_t file : trouble.cutShort) {
      cutOff(fmt::format("{} ends within a packet; is it still being written?", files_[file].path));
    }
    if (sendsOnly_) warn(kSendsOnlyWarning);
    if (late_ > 0) warn(fmt::format("{} came after later ones, and took their time", counted(late_, "packet")));
  }

  bool streams() const override { return files_.size() == 1 && (mapping().sorted || isPipe(files_.front().path)); }

  void adjust(std::vector<PlacedEvent>& events) override {
    for (PlacedEvent& placed : events) {
      Time& time = placed.event.time;
      time = shifted(time, files_[placed.place.file].shift);
      if (streams() && time < latest_) ++late_;
      if (streams()) time = latest_ = std::max(latest_, time);
    }
    if (!mapping().givesOnlySends()) return;
    if (options().captureOf == CaptureOf::Nodes || (options().captureOf == CaptureOf::Unknown && areOfNodes(events))) {
      return turnIntoReceives(events);
    }
    if (files_.size() > 1) repeats().mergeFiles();
    *options().sendsOnly = sendsOnly_ = true;
  }

  NodeId ownerOfFile(std::size_t file) {
    return symbols_.internNode(Value::text(mapping().nodes.idOf(owners_[file].node)));
  }

  /// Whether there are several files, and each shows sends of the node that it is named after.
  bool areOfNodes(const std::vector<PlacedEvent>& events) {
    std::vector<NodeId> silent;
    for (std::size_t file = 0; file < files_.size(); ++file) silent.push_back(ownerOfFile(file));
    for (const PlacedEvent& placed : events) {
      if (placed.event.node == silent[placed.place.file]) silent[placed.place.file] = NodeId::None;
    }
    return files_.size() > 1 && std::ranges::count(silent, NodeId::None) == std::ssize(silent);
  }

  /// What others sent, a file's node has received, unless it was meant for a third.
  void turnIntoReceives(std::vector<PlacedEvent>& events) {
    std::vector<NodeId> owners;
    for (std::size_t file = 0; file < files_.size(); ++file) owners.push_back(ownerOfFile(file));
    std::erase_if(events, [&](const PlacedEvent& placed) {
      const NodeId owner = owners[placed.place.file];
      const Event& event = placed.event;
      return event.node != owner &&
             (event.kind != EventKind::Send || (event.peer != NodeId::None && event.peer != owner));
    });
    for (auto& [event, place] : events) {
      if (event.node == owners[place.file]) continue;
      event.kind = EventKind::Receive;
      event.peer = std::exchange(event.node, owners[place.file]);
    }
    // Sorting by time then leaves a send before its receives.
    if (!streams())
      std::ranges::stable_partition(events,
                                    [](const PlacedEvent& placed) { return placed.event.kind != EventKind::Receive; });
  }

  std::string placed(RecordPlace place, std::string_view why) const {
    return fmt::format("{}: packet {}: {}", nameOfCaptures({&files_[place.file], 1}), place.line, why);
  }

  [[noreturn]] void failAt(RecordPlace place, std::string_view why) const override { throw Error(placed(place, why)); }

  std::unique_ptr<TsharkRuns> runs_;
  std::vector<CaptureFile> files_;
  std::vector<CaptureOwner> owners_;
  Symbols& symbols_;
  std::size_t file_ = 0;
  std::vector<std::size_t>
      inputs_;  ///< Of each of tshark's fields; past the last for one that the mapping doesn't read.
  Texts cells_;
  Time latest_ = kBeforeAll;
  std::size_t late_ = 0;
  bool sendsOnly_ = false;
};

}  // namespace

std::unique_ptr<EventSource> readThroughTshark(std::vector<CaptureFile> files, Symbols& symbols,
                                               const TraceOptions& options) {
  auto runs = std::make_unique<TsharkRuns>(options.mapping, files);
  return std::make_unique<TsharkReader>(std::move(runs), std::move(files), symbols, options);
}

}  // namespace termos
