#pragma once

#include <string>
#include <vector>

#include "core/arena.h"
#include "core/error.h"
#include "traces/line_source.h"
#include "traces/mapping/mapping.h"
#include "traces/parsing/words.h"

namespace termos {

struct RecordPlace {
  std::size_t line = 0;  ///< Or a packet's number.
  std::size_t file = 0;  ///< Among those that one reader reads.
};

/// The reader puts the place before it.
class RecordError : public Error {
 public:
  RecordError(RecordPlace place, const std::string& why) : Error(why), place(place) {}
  RecordPlace place;
};

/// What a rule took from a record, still as text: how a time or a number is meant may show only in a later one.
struct Taken {
  const MappingRule* rule = nullptr;
  const TextPattern* time = nullptr;  ///< The choice that gave it.
  RecordPlace place;
  EventKind kind = EventKind::Tick;
  std::span<const std::string_view> texts;  ///< Of the parts that the rule gives, and then of its fields.

  /// Empty if it is missing.
  std::string_view part(EventPart wanted) const;
  std::string_view field(std::size_t index) const { return texts[texts.size() - rule->fields.size() + index]; }
};

/// Fills the inputs that the expression's groups name, if it is found.
bool applyMatch(const InputMatch& match, Texts& record);

/// Tries a mapping's rules on records, and keeps what they take.
class RecordSorter {
 public:
  explicit RecordSorter(const Mapping& mapping) : mapping_(mapping), seen_(mapping.inputs.size()) {}

  /// `record` has a text for each input, which is empty if that is missing. False if no rule fits. Throws Error.
  bool take(const Texts& record, RecordPlace place);

  const std::vector<Taken>& taken() const { return taken_; }
  void forgetTaken();
  /// Whether any record has had the input.
  bool saw(std::size_t input) const { return seen_[input]; }

 private:
  bool fits(const MappingRule& rule);
  bool hasInput(const MappingRule& rule, std::size_t input) const;
  std::string_view inBaseTen(EventPart part, std::string_view text);
  void keep(const MappingRule& rule, RecordPlace place);
  std::string_view textOf(const MappedValue& value, const TextPattern*& chosen);

  const Mapping& mapping_;
  Texts inputs_;  ///< The record's, and the groups of the rule that is being tried.
  std::string joined_;
  Arena texts_;
  std::vector<Taken> taken_;
  std::vector<bool> seen_;
};

/// What a text means if nothing is said of it: true, false, a number, also one such as 0x1f, or else itself.
Value plainValueOf(std::string_view text);

/// Whether it is digits on both sides of an e. Such a text is a code in base 16 more often than it is a number.
bool isCodeWithE(std::string_view text);

/// With or without 0x. Throws Error.
std::int64_t hexNumberOf(std::string_view what, std::string_view text);

}  // namespace termos
