#pragma once

// A condition that follows tables or paths may read any part of the network, so no rule says which matches a change
// bears on. Instead its answer is kept for each choice of the nodes and values that it names, a question, with a note
// at each cell that it read. A change to such a cell drops the answer. The question is then the seed of a search,
// which evaluates the condition again only if the rest of the configuration still lets it come that far.
//
// No match is missed. If a configuration does not hold, the search that last tried it stopped at some false atom, and
// that atom is watched: by its answer, if it is of this kind.

#include <absl/container/flat_hash_set.h>

#include <optional>
#include <vector>

#include "core/pool.h"
#include "graphseq/loops.h"
#include "graphseq/shared_parts.h"

namespace termos {

class Answers {
 public:
  Answers(const Atom& atom, const World& world);
  Answers(const Answers&) = delete;
  Answers& operator=(const Answers&) = delete;

  void refresh(Evaluator& evaluator);
  /// The answers that the instant dropped.
  std::span<const Outdated> outdated() const { return outdated_; }
  /// Writes the question's nodes and values to their places.
  void assign(const Question& question, Assignment& assignment) const { form_.read(question, assignment); }

  /// Empty after an error that the user should hear of.
  std::optional<bool> test(const Assignment& assignment, Evaluator& evaluator);
  const Atom& atom() const { return atom_; }

 private:
  struct Answer {
    Question question;
    std::optional<bool> holds;
    std::uint64_t hash = 0;
    std::uint32_t number = 0;
  };
  struct Asked {
    const Question& question;
    std::uint64_t hash;
  };
  struct SameQuestion {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
    std::size_t operator()(const Answer* answer) const { return answer->hash; }
    std::size_t operator()(const Asked& asked) const { return asked.hash; }
    bool operator()(const Answer* left, const Answer* right) const { return left == right; }
    bool operator()(const Answer* answer, const Asked& asked) const { return answer->question == asked.question; }
  };

  /// An answer's number and how many have had that number before.
  ChangeWatch::Reader readerOf(std::uint32_t number) const {
    return std::uint64_t{number} << 32 | generations_[number];
  }
  bool isLive(ChangeWatch::Reader reader) const { return readerOf(static_cast<std::uint32_t>(reader >> 32)) == reader; }
  void drop(Answer& answer);

  const Atom& atom_;
  QuestionForm form_;
  std::optional<Loops> loops_;  ///< While it is there, it gives the answers.
  SharedParts shared_;
  ChangeWatch watch_;
  Pool<Answer> pool_;
  std::vector<std::uint32_t> generations_;  ///< By number; odd while it is in use.
  absl::flat_hash_set<Answer*, SameQuestion, SameQuestion> index_;
  Question asked_;
  std::vector<Outdated> outdated_;
  Purges purges_;
};

}  // namespace termos
