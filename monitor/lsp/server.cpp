#include "lsp/server.h"

#include <algorithm>

#include "core/error.h"
#include "io/json_object.h"
#include "lsp/channel.h"
#include "lsp/features.h"
#include "report/console.h"
#include "session/installation.h"

namespace termos::lsp {
namespace {

using namespace std::chrono_literals;

/// With a `change` of 1, the editor sends the whole text each time. Scenario files are small.
constexpr std::string_view kInitializeResult =
    R"({"serverInfo":{"name":"termos"},"capabilities":{"positionEncoding":"utf-16",)"
    R"("textDocumentSync":{"openClose":true,"change":1,"save":{}},)"
    R"("completionProvider":{"triggerCharacters":[".","$",":","(","\"","/"]},)"
    R"("codeActionProvider":{"codeActionKinds":["quickfix"]},)"
    R"("hoverProvider":true,"definitionProvider":true,"documentSymbolProvider":true}})";

const std::string kUri = "/params/textDocument/uri";

struct Refused : Error {
  Refused(Refusal kind, const std::string& why) : Error(why), refusal(kind) {}
  Refusal refusal;
};

template <typename Part>
Part required(std::optional<Part> part, const std::string& pointer) {
  if (!part) throw Refused(Refusal::InvalidParams, "the message lacks " + pointer);
  return std::move(*part);
}

std::string textAt(const Message& message, const std::string& pointer) {
  return required(message.text(pointer), pointer);
}

std::size_t offsetAt(const Message& message, const std::string& pointer, const Document& document) {
  const auto count = [&](const std::string& part) {
    return static_cast<std::size_t>(std::max<std::int64_t>(0, required(message.integer(part), part)));
  };
  return document.offsetOf({count(pointer + "/line"), count(pointer + "/character")});
}

bool listHas(const Message& message, const std::string& pointer, std::string_view text) {
  for (std::size_t i = 0; i < message.length(pointer); ++i) {
    if (message.text(pointer + "/" + std::to_string(i)) == text) return true;
  }
  return false;
}

class Server {
 public:
  explicit Server(const TraceInput& traces) : workspace_(dataFolder() / "scenarios"), traces_(traces) {}

  bool run() {
    while (!exited_ && !channel_.ended()) {
      // Files are checked only once no message waits, so a burst of typing costs one check.
      if (const std::optional<std::string> json = channel_.receive(stale_ ? 0ms : traces_.isReading() ? 50ms : 1min)) {
        traces_.rereadChanged();
        handle(Message(*json));
      } else if (stage_ == Stage::Serving && !channel_.ended()) {
        if (traces_.collect() || stale_) publishAll();
      }
      stale_ = stale_ && stage_ == Stage::Serving;
    }
    return stage_ == Stage::ShutDown;
  }

 private:
  enum class Stage : std::uint8_t { Starting, Serving, ShutDown };

  void handle(const Message& message) {
    if (!message.isJson()) return refuse("null", Refusal::NotJson, "this is not JSON");
    const std::optional<std::string> id = message.id();
    const std::optional<std::string> method = message.text("/method");
    if (!method) return refuse(id.value_or("null"), Refusal::InvalidRequest, "the message names no method");
    try {
      if (id) return answer(*id, resultOf(*method, message));
      exited_ = method == "exit";
      if (stage_ == Stage::Serving) takeNote(*method, message);
    } catch (const std::exception& error) {
      // One message that goes wrong must not cost the user the session.
      const auto* refused = dynamic_cast<const Refused*>(&error);
      if (id) return refuse(*id, refused != nullptr ? refused->refusal : Refusal::Internal, error.what());
      logWarning(*method + ": " + error.what());
    }
  }

  std::string resultOf(const std::string& method, const Message& message) {
    if (stage_ == Stage::Starting && method == "initialize") return initialize(message);
    if (stage_ == Stage::Starting) throw Refused(Refusal::NotInitialized, "the first request is initialize");
    if (stage_ == Stage::ShutDown || method == "initialize") {
      throw Refused(Refusal::InvalidRequest, "it is too late for " + method);
    }
    if (method == "shutdown") {
      stage_ = Stage::ShutDown;
      return "null";
    }
    const auto cursor = [&](const char* pointer = "/params/position") {
      return offsetAt(message, pointer, *contextOf(message).document);
    };
    if (method == "textDocument/completion") return completionAt(withTraces(contextOf(message)), cursor());
    if (method == "textDocument/hover") return hoverAt(withTraces(contextOf(message)), cursor(), takesMarkdown_);
    if (method == "textDocument/definition") return definitionAt(contextOf(message), cursor());
    if (method == "textDocument/documentSymbol") return outlineOf(*contextOf(message).document, takesTrees_);
    if (method == "textDocument/codeAction") {
      return quickFixesAt(contextOf(message), cursor("/params/range/start"), cursor("/params/range/end"));
    }
    throw Refused(Refusal::UnknownMethod, "termos has no method " + method);
  }

  std::string initialize(const Message& message) {
    const std::string abilities = "/params/capabilities/textDocument";
    takesMarkdown_ = listHas(message, abilities + "/hover/contentFormat", "markdown");
    takesTrees_ = message.isTrue(abilities + "/documentSymbol/hierarchicalDocumentSymbolSupport");
    stage_ = Stage::Serving;
    stale_ = true;
    return std::string(kInitializeResult);
  }

  Context contextOf(const Message& message) {
    const std::string uri = textAt(message, kUri);
    const auto open = workspace_.openDocuments().find(uri);
    if (open == workspace_.openDocuments().end()) throw Refused(Refusal::InvalidParams, uri + " is not open");
    return {workspace_, traces_, open->second};
  }

  /// A small trace is read sooner than the user could ask again.
  Context withTraces(Context context) {
    traces_.chosenBy(*context.document);
    stale_ = traces_.collect(200ms) || stale_;
    return context;
  }

  void takeNote(const std::string& method, const Message& message) {
    const std::int64_t version = message.integer("/params/textDocument/version").value_or(0);
    if (method == "textDocument/didOpen") {
      workspace_.open(textAt(message, kUri), textAt(message, "/params/textDocument/text"), version);
    } else if (method == "textDocument/didChange") {
      const std::size_t changes = message.length("/params/contentChanges");
      if (changes == 0) return;
      const std::string last = "/params/contentChanges/" + std::to_string(changes - 1);
      if (message.has(last + "/range")) throw Error("termos asked for the whole text, and got a part");
      workspace_.open(textAt(message, kUri), textAt(message, last + "/text"), version);
    } else if (method == "textDocument/didClose") {
      const std::string uri = textAt(message, kUri);
      workspace_.close(uri);
      published_.erase(uri);
      notify("textDocument/publishDiagnostics", JsonObject().text("uri", uri).json("diagnostics", "[]").done());
    } else if (method != "textDocument/didSave" && method != "workspace/didChangeWatchedFiles") {
      return;
    }
    stale_ = true;
  }

  /// Any open file may use the one that has changed.
  void publishAll() {
    stale_ = false;
    for (const auto& [uri, document] : workspace_.openDocuments()) {
      std::string params = JsonObject()
                               .text("uri", uri)
                               .number("version", document->version().value_or(0))
                               .json("diagnostics", diagnosticsOf({workspace_, traces_, document}))
                               .done();
      if (published_[uri] == params) continue;
      notify("textDocument/publishDiagnostics", params);
      published_[uri] = std::move(params);
    }
    const TraceNames* given = traces_.given();
    if (given == nullptr || given->trouble == std::exchange(toldTrouble_, given->trouble) || given->trouble.empty()) {
      return;
    }
    constexpr int kWarning = 2;
    notify("window/showMessage", JsonObject().number("type", kWarning).text("message", given->trouble).done());
  }

  Channel channel_;
  Workspace workspace_;
  TraceLibrary traces_;
  Stage stage_ = Stage::Starting;
  bool exited_ = false;
  bool stale_ = false;  ///< Diagnostics may have changed.
  bool takesMarkdown_ = false;
  bool takesTrees_ = false;
  std::map<std::string, std::string> published_;  ///< By URI.
  std::string toldTrouble_;                       ///< With the command line's traces.
};

}  // namespace

bool serve(const TraceInput& traces) {
  if (std::ranges::count(traces.paths, "-") > 0) throw Error("--trace -: standard input belongs to the editor");
  return Server(traces).run();
}

}  // namespace termos::lsp
