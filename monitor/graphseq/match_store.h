#pragma once

#include <absl/container/flat_hash_set.h>

#include <vector>

#include "core/pool.h"
#include "graphseq/match.h"

namespace termos {

/// For each node, the matches that have it in a role.
class MatchesByNode {
 public:
  struct Entry {
    Match* match;
    Role role : 8;
    std::uint32_t key : 24;   ///< Match::key.
    std::uint32_t otherBits;  ///< bitsOf each of its other nodes, to pass over most matches without fetching them.

    bool mayAlsoHave(std::uint32_t bits) const { return (otherBits & bits) == bits; }
  };
  /// No two of the first 256 nodes have the same two bits.
  static std::uint32_t bitsOf(Node node) { return 1U << indexOf(node) % 16 | 0x10000U << indexOf(node) / 16 % 16; }
  static std::uint32_t keyOf(Value key) { return static_cast<std::uint32_t>(mixHash(0, key.hash())) >> 8; }
  static std::uint32_t bitsBeside(Node node, const Assignment& assignment) {
    std::uint32_t bits = 0;
    for (const Node other : assignment.roles()) bits |= other != node ? bitsOf(other) : 0;
    return bits;
  }
  /// Where a match keeps its place in the list of each of its nodes.
  using Places = std::array<std::uint32_t, kMaxRoles> Match::*;

  explicit MatchesByNode(Places places) : places_(places) {}

  void add(Match& match);
  void remove(Match& match);
  void trim(Node node) {
    if (indexOf(node) < lists_.size()) lists_[indexOf(node)].shrink_to_fit();
  }
  std::span<const Entry> at(Node node) const {
    return indexOf(node) < lists_.size() ? std::span<const Entry>(lists_[indexOf(node)]) : std::span<const Entry>();
  }

 private:
  Places places_;
  std::vector<std::vector<Entry>> lists_;
};

/// Hashes and compares by the nodes of an assignment, for sets of pointers to what has one.
struct SameNodes {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)
  static const Assignment& of(const Assignment& assignment) { return assignment; }
  static const Assignment& of(const Match* match) { return match->assignment; }
  static const Assignment& of(const auto* holder)
    requires requires { holder->match; }
  {
    return holder->match->assignment;
  }

  std::size_t operator()(const auto& key) const {
    std::uint64_t hash = 0;
    for (const Node node : of(key).roles()) hash = mixHash(hash, indexOf(node));
    return hash;
  }
  bool operator()(const auto& left, const auto& right) const { return of(left).nodes == of(right).nodes; }
};

/// Owns the matches, and finds them by their nodes.
class MatchStore {
 public:
  Match& create(const Assignment& assignment);
  void destroy(Match& match);
  std::size_t count() const { return pool_.inUse(); }
  /// Every match in the pool, spare ones too: check `inUse`.
  std::deque<Match>& all() { return pool_.all(); }

  /// Lists it where changes will find it, and where starting events will if `startsRuns`.
  void store(Match& match, bool roams, bool startsRuns);
  void unstore(Match& match);
  /// Frees the room in the lists of a node that has left.
  void trim(Node node) {
    for (MatchesByNode* lists : {&bound_, &withFreeRoles_, &starters_}) lists->trim(node);
  }

  /// Null if it has made one with these nodes and values already, which has not been unstored or destroyed since.
  Match* createNamed(const Assignment& assignment);

  const MatchesByNode& bound() const { return bound_; }
  const MatchesByNode& withFreeRoles() const { return withFreeRoles_; }
  const MatchesByNode& starters() const { return starters_; }
  /// The matches that a change far from their bound nodes can affect.
  std::span<Match* const> roaming() const { return roaming_; }

 private:
  struct Name {
    const Assignment& assignment;
    std::uint64_t hash;
  };
  /// By nodes and values. A match keeps its hash, since it may gain values just before it loses its name.
  struct SameName {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
    std::size_t operator()(const Match* match) const { return match->nameHash; }
    std::size_t operator()(const Name& name) const { return name.hash; }
    bool operator()(const Match* left, const Match* right) const { return left == right; }
    bool operator()(const Match* match, const Name& name) const {
      return match->nameHash == name.hash && match->assignment.nodes == name.assignment.nodes &&
             match->assignment.values == name.assignment.values;
    }
  };

  Pool<Match> pool_;
  std::uint32_t numbered_ = 0;
  MatchesByNode bound_{&Match::watchPlaces};
  MatchesByNode withFreeRoles_{&Match::watchPlaces};
  MatchesByNode starters_{&Match::startPlaces};
  std::vector<Match*> roaming_;
  absl::flat_hash_set<Match*, SameName, SameName> named_;
};

}  // namespace termos
