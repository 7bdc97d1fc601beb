#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/scenario_set.h"
#include "engine/engine.h"
#include "report/summary.h"

namespace termos {

/// What `watch`, `replay` and `demo` share.
struct SessionOptions {
  ScenarioChoice scenarios;
  std::string verdicts;  ///< A path, "-" for standard output, or empty; as are the next two.
  std::string summary;
  std::string junit;
  bool all = false;
  bool strictEnd = false;
  bool failFast = false;
  bool requireCoverage = false;
  bool quiet = false;
  bool untilFirstEnd = false;  ///< For whoever merges the sources.
  std::size_t threads = 2;     ///< For whoever makes the source: above 1, it is read on a thread of its own.
  EngineLimits limits;

  /// If so, nothing else may be written there.
  bool usesStandardOutput() const;
};

/// The table of those options, the scenarios' included.
std::vector<Option> sessionOptions(SessionOptions& options);
/// The part of it that bears on the result, and that a recording therefore keeps.
std::vector<Option> checkingOptions(SessionOptions& options);

/// Follows a session, on its thread. An Error that it throws breaks the run off with exit status 2.
class SessionObserver {
 public:
  virtual ~SessionObserver() = default;
  /// The input has begun, or ended: from here on the run is not refused, and files may be replaced.
  virtual void begin() {}
  /// Before the engine handles the batch.
  virtual void receive(const Batch& /*batch*/) {}
  /// Each fail and error, the samples, and maybe others.
  virtual void raise(const Verdict& /*verdict*/) {}
  /// After every batch, empty ones too. The last observer may take the batch's contents.
  virtual void handled(Batch& /*batch*/, const Engine& /*engine*/) {}
  /// However a run that began has ended, and before the summary is written. The place for whatever may yet fail.
  virtual void stop() {}
  /// After the summary is written, so that its status is the true one.
  virtual void end(const Summary& /*summary*/) {}
};

/// What differs between the commands.
struct SessionSetup {
  std::vector<std::string> inputs;        ///< Files that no output may overwrite, besides the scenarios'.
  std::vector<std::string> otherOutputs;  ///< Files that observers write, which must differ from all the others.
  std::size_t sampledWitnesses = 0;       ///< How many of each other outcome observers get, besides fails and errors.
};

/// One run of the monitor: scenarios, engine, outputs and terminal.
///
///     Session session(options, loadScenarioSet(options.scenarios, options.quiet), setup);
///     auto source = open…(session.symbols());
///     return session.run(*source).status();
class Session {
 public:
  /// Throws Error if an output can't be written. No existing file is changed before the input begins.
  Session(const SessionOptions& options, ScenarioSet scenarios, const SessionSetup& setup = {});
  ~Session();

  /// Outlives the source, if that is made after the session.
  Symbols& symbols();
  const ScenarioSet& scenarios() const;

  void observe(SessionObserver& observer);
  /// Adds to the status line, such as "waiting for ns3". Called between batches.
  void showInStatus(std::function<std::string()> note);

  /// Feeds the source to the engine until its end, an error, Ctrl-C or, with --fail-fast, a fail; writes the outputs
  /// and prints the table. An Error is thrown on only if the input had not begun; a later one is printed and is in
  /// the summary.
  Summary run(EventSource& source);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace termos
