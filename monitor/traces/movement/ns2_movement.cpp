// The file is a Tcl script. A command without `$ns_ at` runs as the file is loaded, before time begins, wherever it
// stands. The others run in order of time, and those of one time in the order of the file.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/error.h"
#include "io/text.h"
#include "traces/formats.h"
#include "traces/movement/movement_source.h"

namespace termos {
namespace {

constexpr std::string_view kSeparators = " \t\"\\{}";

struct Command {
  enum class Kind : std::uint8_t { SetX, SetY, SetZ, Go, On, Off };

  Kind kind = Kind::Go;
  std::optional<Time> time;
  std::array<double, 3> numbers{};
};

double& axisOf(Position& place, Command::Kind kind) {
  return kind == Command::Kind::SetX ? place.x : kind == Command::Kind::SetY ? place.y : place.z;
}

bool isSet(const Command& command) { return command.kind <= Command::Kind::SetZ; }
bool isSwitch(const Command& command) { return command.kind >= Command::Kind::On; }

/// `words` are the node, the verb and its arguments.
std::optional<Command::Kind> kindOf(std::span<const std::string_view> words) {
  if (words.size() < 2 || !words[0].starts_with('$')) return std::nullopt;
  const std::string_view verb = words[1];
  const std::string_view object = words.size() > 2 ? words[2] : "";
  if (verb == "setdest") return Command::Kind::Go;
  if (verb == "set" && object == "X_") return Command::Kind::SetX;
  if (verb == "set" && object == "Y_") return Command::Kind::SetY;
  if (verb == "set" && object == "Z_") return Command::Kind::SetZ;
  // $g is what the activity file of SUMO's exporter calls the nodes.
  const bool activity = words[0].starts_with("$g(");
  if (verb == "on" || (verb == "switch" && object == "ON") || (activity && verb == "start")) return Command::Kind::On;
  if (verb == "off" || (verb == "switch" && object == "OFF") || (activity && verb == "stop")) return Command::Kind::Off;
  return std::nullopt;
}

bool isTimed(const Texts& words) { return words.size() > 2 && words[0].starts_with('$') && words[1] == "at"; }

std::span<const std::string_view> withoutTime(const Texts& words) {
  return std::span(words).subspan(isTimed(words) ? 3 : 0);
}

/// The 7 of $node_(7) or $n7.
std::string_view idOf(std::string_view variable) {
  const std::size_t open = variable.find('(');
  const std::size_t digits = variable.find_last_not_of("0123456789") + 1;
  const std::string_view id = open != std::string_view::npos && variable.ends_with(')')
                                  ? variable.substr(open + 1, variable.size() - open - 2)
                                  : variable.substr(digits < variable.size() ? digits : 1);
  if (id.empty() || id.find_first_of("$[(") != std::string_view::npos) {
    refuseText("a node", variable, "written out, like $node_(7), since Tcl is not run");
  }
  return id;
}

Leg follow(const Leg& leg, const Command& command) {
  Leg next = leg.restFrom(*command.time);
  if (isSet(command)) {
    axisOf(next.from, command.kind) = command.numbers[0];
    next = Leg::standing(next.start, next.from);
  } else if (command.kind == Command::Kind::Go) {
    next =
        Leg::towards(next.start, next.from, {command.numbers[0], command.numbers[1], next.from.z}, command.numbers[2]);
  }
  next.present = isSwitch(command) ? command.kind == Command::Kind::On : leg.present;
  return next;
}

class Ns2MovementReader final : public MovementSource {
 public:
  using MovementSource::MovementSource;

 private:
  struct Node {
    std::string variable;
    std::vector<Command> commands;
  };

  void readLine(std::string_view line) override {
    for (const std::string_view statement : wordsOf(line, ";")) {
      splitWords(statement, words_, kSeparators);
      if (words_.empty()) continue;
      if (words_.front().starts_with('#')) return;
      readStatement(statement);
    }
    const std::string_view code = line.substr(0, line.find('#'));
    if (std::ranges::count(code, '"') % 2 != 0) throw Error("a quote is not closed; is the file cut short?");
  }

  void readStatement(std::string_view statement) {
    const std::span<const std::string_view> words = withoutTime(words_);
    const std::optional<Command::Kind> kind = kindOf(words);
    if (!kind) {
      if (statement.find("god_") == std::string_view::npos) skipped_.note(lineNumber());
      return;
    }
    const auto argument = [&](std::size_t i) { return i < words.size() ? words[i] : std::string_view(); };
    Node& node = nodeOf(words[0]);
    Command command{*kind};
    if (isTimed(words_)) command.time = secondsOf("the time", words_[2]);
    if (isSet(command)) command.numbers[0] = numberOf(words[2], argument(3));
    if (*kind == Command::Kind::Go) {
      command.numbers = {numberOf("x", argument(2)), numberOf("y", argument(3)), numberOf("the speed", argument(4))};
      if (command.numbers[2] < 0) refuseText("the speed", argument(4), "0 or more");
      if (words.size() > 5 && isNumber(words[5])) throw Error("setdest must have three numbers: x, y and the speed");
    }
    begin_ = std::min(begin_, command.time.value_or(0));
    node.commands.push_back(command);
  }

  Node& nodeOf(std::string_view variable) {
    Node& node = nodes_[symbols().internNode(textOf("the node", idOf(variable)))];
    if (variable.starts_with("$g(")) return node;
    if (node.variable.empty()) node.variable = variable;
    if (node.variable != variable) {
      throw Error(
          fmt::format("{} and {} would be the same node", shortened(node.variable, 40), shortened(variable, 40)));
    }
    return node;
  }

  void addLegs() override {
    const auto onlySwitches = [](const auto& node) { return std::ranges::all_of(node.second.commands, isSwitch); };
    if (!nodes_.empty() && std::ranges::all_of(nodes_, onlySwitches)) {
      fail(0, "it only switches nodes on and off; append it to the file of their movements");
    }
    std::size_t unplaced = 0;
    try {
      for (auto& [id, node] : nodes_) {
        unplaced += std::ranges::none_of(node.commands, isSet) ? 1 : 0;
        addTrack(id, legsOf(node.commands));
      }
    } catch (const Error& error) {
      fail(0, error.what());
    }
    nodes_.clear();
    if (unplaced > 0) warn(fmt::format("{} without `set X_` began at 0,0, as in ns-2", counted(unplaced, "node")));
    warnOf(skipped_, "not `set X_`, `setdest` or `switch`");
  }

  std::vector<Leg> legsOf(std::vector<Command>& commands) const {
    std::ranges::stable_sort(commands, {}, &Command::time);
    // A node that is first placed at some time is not there before.
    std::vector<Leg> legs = {
        Leg::standing(isSet(commands.front()) ? commands.front().time.value_or(begin_) : begin_, {})};
    const auto firstSwitch = std::ranges::find_if(commands, isSwitch);
    legs.front().present = firstSwitch == commands.end() || firstSwitch->kind == Command::Kind::Off;
    for (Command& command : commands) {
      command.time = command.time.value_or(begin_);
      legs.push_back(follow(legs.back(), command));
    }
    return legs;
  }

  Texts words_;
  std::map<NodeId, Node> nodes_;
  Time begin_ = 0;
  SkippedLines skipped_;
};

}  // namespace

bool looksLikeNs2Movement(std::string_view head, const TraceOptions& /*options*/) {
  return std::ranges::any_of(firstRows(head, std::string(kSeparators) + ";"),
                             [](const Texts& words) { return words[0] == "$god_" || kindOf(withoutTime(words)); });
}

std::unique_ptr<EventSource> readNs2Movement(std::unique_ptr<Input> input, Symbols& symbols,
                                             const TraceOptions& options) {
  return std::make_unique<Ns2MovementReader>(std::move(input), symbols, options);
}

}  // namespace termos
