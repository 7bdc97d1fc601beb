#include "traces/mapping/tshark_runs.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <system_error>

#include "core/error.h"
#include "io/process.h"
#include "io/text.h"
#include "traces/captures/capture_files.h"
#include "traces/parsing/words.h"

namespace termos {
namespace {

constexpr std::string_view kUnknownFields = "Some fields aren't valid:";

[[noreturn]] void failToRunTshark() {
  throw Error(fmt::format("cannot run tshark: {}", std::generic_category().message(errno)));
}

std::string pathOfDescriptor(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

/// Without its greeting to root.
std::string complaintIn(int errors) {
  Input input(pathOfDescriptor(errors));
  input.read(Input::kPatience);
  const std::string_view said = input.bytes();
  constexpr std::string_view kName = "tshark: ";
  const std::size_t first = said.find(kName);
  return fmt::to_string(
      fmt::join(wordsOf(first == said.npos ? said : said.substr(first + kName.size()), " \t\r\n"), " "));
}

}  // namespace

TsharkRuns::TsharkRuns(std::shared_ptr<const Mapping> mapping, std::vector<CaptureFile> files)
    : mapping_(std::move(mapping)), files_(std::move(files)), fields_{"frame.number", "frame.protocols"} {
  for (const MappingInput& input : mapping_->inputs) {
    if (input.isNeeded && std::ranges::count(fields_, input.name) == 0) fields_.push_back(input.name);
  }
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) failToRunTshark();
  const absl::Cleanup opened = [&] { close(ends[0]); };
  output_ = ends[1];
  text_ = std::make_unique<Input>(pathOfDescriptor(ends[0]));
  thread_ = std::thread([this] { runAll(); });
}

TsharkRuns::~TsharkRuns() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    if (child_ > 0) kill(child_, SIGKILL);
  }
  if (thread_.joinable()) thread_.join();
}

TsharkRuns::Trouble TsharkRuns::trouble() {
  if (thread_.joinable()) thread_.join();
  return trouble_;
}

void TsharkRuns::runAll() {
  // The reader may be gone.
  sigset_t brokenPipe;
  sigemptyset(&brokenPipe);
  sigaddset(&brokenPipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &brokenPipe, nullptr);
  try {
    for (std::size_t i = 0; i < files_.size(); ++i) {
      const std::string mark = fmt::format("\n{}{}\n", kCaptureMark, i);
      if (write(output_, mark.data(), mark.size()) < 0) break;
      std::optional<std::string> complaint = run(files_[i].path);
      if (complaint && complaint->starts_with(kUnknownFields)) {
        dropUnknownFields(complaint->substr(kUnknownFields.size()));
        complaint = run(files_[i].path);
      }
      if (!complaint) continue;
      if (complaint->find("cut short") != std::string::npos) {
        trouble_.cutShort.push_back(i);
        continue;
      }
      const bool ofFile = complaint->starts_with("The file") || complaint->starts_with("The standard input");
      throw Error(fmt::format("{}: tshark says: {}", ofFile ? files_[i].path : mapping_->tsharkPlace,
                              shortened(printable(*complaint), 300)));
    }
  } catch (const std::exception& error) {
    trouble_.error = error.what();
  }
  close(output_);
}

std::optional<std::string> TsharkRuns::run(const std::string& path) {
  std::vector<std::string> words = {"tshark", "-n", "-r",       path, "-T",
                                    "fields", "-E", "header=y", "-E", std::string("aggregator=") + kMemberMark};
  if (isPipe(path)) words.emplace_back("-l");
  words.insert(words.end(), mapping_->tsharkArguments.begin(), mapping_->tsharkArguments.end());
  for (const std::string& field : fields_) words.insert(words.end(), {"-e", field});
  const int errors = memfd_create("tshark", MFD_CLOEXEC);
  if (errors < 0) failToRunTshark();
  const absl::Cleanup closeErrors = [&] { close(errors); };

  std::unique_lock lock(mutex_);
  if (stopping_) throw Error("stopped");
  try {
    // In a group of its own, so that Ctrl-C ends the run as interrupted, and not as one in which tshark failed.
    child_ = startProcess(words, {.output = output_, .errors = errors, .ownGroup = true});
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}; this mapping needs Wireshark's tshark", mapping_->files.front(), error.what()));
  }
  const pid_t child = child_;
  lock.unlock();
  // Not reaped yet, so that its id stays its own for as long as the destructor may use it.
  siginfo_t ended{};
  while (waitid(P_PID, static_cast<id_t>(child), &ended, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
  }
  lock.lock();
  int status = 0;
  waitpid(std::exchange(child_, 0), &status, 0);
  const std::optional<std::string> failure = exitFailure("it", status);
  if (!failure) return std::nullopt;
  return WIFSIGNALED(status) ? *failure : complaintIn(errors);
}

void TsharkRuns::dropUnknownFields(std::string_view complaint) {
  const Texts unknown = wordsOf(complaint);
  const auto isUnknown = [&](const std::string& name) { return std::ranges::count(unknown, name) > 0; };
  const auto refuse = [](const std::string& place, const std::string& name) {
    throw Error(fmt::format("{}: tshark has no field \"{}\"; `tshark -G fields` lists them", place, printable(name)));
  };
  for (const MappingInput& input : mapping_->inputs) {
    if (!input.isChoice && isUnknown(input.name)) refuse(input.place, input.name);
  }
  const auto check = [&](const MappedValue& value) {
    const auto isLost = [&](const TextPattern& choice) {
      return std::ranges::any_of(choice.parts, [&](const TextPattern::Part& part) {
        return part.input && isUnknown(mapping_->inputs[*part.input].name);
      });
    };
    if (!value.choices.empty() && std::ranges::all_of(value.choices, isLost))
      refuse(value.place, value.choices[0].written);
  };
  for (const MappingRule& rule : mapping_->rules) {
    std::ranges::for_each(rule.parts, check);
    for (const auto& [name, value] : rule.fields) check(value);
  }
  std::erase_if(fields_, isUnknown);
}

}  // namespace termos
