#pragma once

#include <map>
#include <string>

#include "lab/addresses.h"
#include "lab/file/settings.h"
#include "lab/nodes/channel.h"

namespace termos::lab {

/// The numbers of nodes, by their ids. An id that is a fitting number keeps it, if it is free.
class Numbering {
 public:
  /// `known` are the nodes that are known beforehand.
  explicit Numbering(const Words& known);

  /// Gives it one if it has none. Throws Error if they have run out.
  Number of(const std::string& id);
  const std::map<Number, std::string>& known() const { return known_; }

 private:
  std::map<std::string, Number> numbers_;
  std::map<Number, std::string> ids_;
  std::map<Number, std::string> known_;
  Number lowestFree_ = 1;
};

/// A program with its placeholders filled in for one node.
class Recipe {
 public:
  /// Throws Error if a placeholder has no value, or a command is not installed.
  Recipe(const Settings& settings, const std::string& program, const std::string& id, Numbering& numbering);

  const std::string& name() const { return name_; }
  const Program& program() const { return *program_; }
  /// Tells a new node's init what to build and run.
  void sendTo(const Channel& init) const;

 private:
  std::string name_;
  const Program* program_;
  std::vector<std::pair<Letter::Kind, Words>> letters_;
};

}  // namespace termos::lab
