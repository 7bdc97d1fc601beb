#pragma once

#include <utility>

#include "dashboard/board.h"
#include "session/session.h"

namespace termos {

/// Keeps a Board told of a session.
class BoardFeed final : public SessionObserver {
 public:
  BoardFeed(Session& session, BoardOptions options)
      : board(session.scenarios().scenarios, session.symbols(),
              withDeclarations(std::move(options), session.scenarios())) {
    session.observe(*this);
  }

  void receive(const Batch& batch) override { board.receive(batch); }
  void raise(const Verdict& verdict) override { board.raise(verdict); }
  void handled(Batch& /*batch*/, const Engine& engine) override { board.update(engine); }
  void end(const Summary& summary) override { board.end(summary); }

  Board board;

 private:
  static BoardOptions withDeclarations(BoardOptions options, const ScenarioSet& set) {
    for (const SourceFile& file : set.files) {
      options.declarations[file.path] = declarationsOf(file, overridesOf(set.settings), set.used);
    }
    return options;
  }
};

}  // namespace termos
