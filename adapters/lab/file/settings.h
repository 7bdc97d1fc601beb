#pragma once

#include <termos/ip_address.h>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "campaign/placeholders.h"
#include "lab/schedule/fault.h"
#include "session/trace_set.h"

namespace termos::lab {

using Words = std::vector<std::string>;
using Variables = campaign::Values;
using Pair = std::pair<std::string, std::string>;

/// What a node runs. Its texts still have their placeholders.
struct Program {
  std::string place;    ///< "FILE:LINE"
  std::string folder;   ///< Of that file.
  std::string package;  ///< The Debian package that has its commands, for a message.
  Variables variables;  ///< Defaults.
  std::map<std::string, std::string> files;
  std::vector<Words> setup;    ///< One after the other, each to its end.
  std::vector<Words> daemons;  ///< These must keep running.
  std::vector<Words> tasks;    ///< These may end, with status 0.
  NamedValues attributes;
  bool printsEvents = false;               ///< As JSON Lines.
  std::shared_ptr<const Mapping> mapping;  ///< For a log.
};

/// What a `[node.ID]` table says.
struct NodeSettings {
  std::string place;
  std::string program;
  Variables variables;
};

struct Churn {
  Time start = 10 * kSecond;
  std::size_t changes = 0;
  Duration interval = kSecond;  ///< The mean.
  double degree = 3;
  bool connected = true;
  std::size_t faults = 0;
  std::vector<Fault::Kind> kinds;
  Duration faultTime = 3 * kSecond;  ///< The longest.
  Words messages;                    ///< Those that a drop chooses from.
};

struct Probes {
  Time start = 0;
  Duration interval = kSecond;
  std::size_t size = 64;
  std::vector<Pair> flows;  ///< Empty for all pairs.
  bool connectedOnly = true;
};

/// A line of the schedule as the file lists it.
struct ListedChange {
  Change change;
  std::string place;
};

/// A lab file, with the command line's changes.
struct Settings {
  std::string file;
  std::string folder;  ///< Of that file.
  std::uint64_t seed = 1;
  double speed = 1;
  Duration maxLag = kSecond / 4;
  IpAddress::Version ip = IpAddress::Version::V6;
  std::optional<Time> duration;
  Duration settle = 25 * kSecond;

  std::optional<std::size_t> nodeCount;
  Words nodeIds;
  Words dealtPrograms;
  std::map<std::string, Program> programs;
  std::map<std::string, NodeSettings> nodes;
  Variables variables;          ///< The file's.
  Variables setVariables;       ///< The command line's, which overrule all others.
  bool durationWasSet = false;  ///< On the command line, itself or through a variable.
  Words setForSchedule;         ///< The names on the command line that bear only on nodes, links and faults.

  std::vector<ListedChange> listed;
  bool listsFirstLinks = false;
  std::optional<TraceInput> trace;
  Words command;  ///< A live source of positions or links.
  std::optional<double> range;
  std::optional<Time> from;  ///< The time in the trace or command at which the lab begins.
  std::optional<Churn> churn;
  NamedValues radio;  ///< The fields of the impairment that each node begins with. Empty for none.
  std::optional<Probes> probes;
};

/// `file` may lie in a shipped pack. `assignments` are NAME=VALUE. Throws Error with the file, line and cause.
Settings readSettings(const std::string& file, const Words& assignments, std::uint64_t seed);

}  // namespace termos::lab
