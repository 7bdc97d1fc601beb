#include "lsp/input_names.h"

#include <algorithm>

#include "core/event.h"
#include "lsp/names.h"

namespace termos::lsp {
namespace {

/// What a pattern or a dot reads from.
struct Holder {
  enum class Kind : std::uint8_t { Unknown, Node, Message, Action, Row };

  Kind kind = Kind::Unknown;
  std::string name;  ///< Of the message, action or table.
};

/// `last` is an event's name, a role, or the `]` after a row's key.
Holder holderEndingAt(const Skim& skim, std::size_t last) {
  const Token& token = skim[last];
  if (token.text == "]" && token.bracket != kNoToken) return {Holder::Kind::Row, skim[token.bracket - 1].name()};
  if (token.use == Use::Message) return {Holder::Kind::Message, token.name()};
  if (token.use == Use::Action) return {Holder::Kind::Action, token.name()};
  if (token.use == Use::Updated && skim[last + 1].text == "[") return {Holder::Kind::Row, token.name()};
  return {token.kind == Lexeme::Kind::Word ? Holder::Kind::Node : Holder::Kind::Unknown};
}

class InputNameFinder {
 public:
  InputNameFinder(Workspace& workspace, const DocumentPointer& document, const std::vector<const TraceNames*>& traces)
      : workspace_(workspace), document_(document), skim_(document->skim()), traces_(traces) {}

  std::vector<InputName> find(std::size_t place) && {
    const Use expected = skim_[place].expected;
    for (const TraceNames* trace : traces_) {
      if (expected == Use::Message || expected == Use::Considered) add(trace->messages.names, "message");
      if (expected == Use::Action || expected == Use::Considered) add(trace->actions.names, "action");
      if (expected == Use::LinkLabel) add(trace->linkLabels, "link label");
    }
    if (expected == Use::Updated) {
      addAttributes();
      addTables();
      add("position", "attribute");
    }
    if (expected == Use::Pattern) addFieldsOf(holderEndingAt(skim_, skim_[place].bracket - 1));
    if (expected == Use::Dotted) addAfterDot(place);
    return std::move(found_);
  }

 private:
  void add(const std::string& name, const std::string& noun, const std::string& summary = {}) {
    found_.push_back({name, noun, summary});
  }
  void add(const Summaries& names, const std::string& noun) {
    for (const auto& [name, summary] : names) add(name, noun, summary);
  }

  void addAfterDot(std::size_t place) {
    const std::size_t owner = place - 2;
    const std::optional<Declared> declared = declarationOf(workspace_, document_, owner);
    if (declared && declared->as == Use::NewLabel) return addFieldsOf(eventLabelled(declared->place));
    const Holder holder = holderEndingAt(skim_, owner);
    const bool inKeys = skim_[owner - 1].text == "(" && skim_[owner - 2].text == "keys";
    const bool onlyTables = skim_[owner].use == Use::Role || skim_[place + 1].text == "[" || inKeys;
    if (!onlyTables) addFieldsOf(holder);
    if (holder.kind == Holder::Kind::Node) addTables();
  }

  Holder eventLabelled(std::size_t label) const {
    for (std::size_t i = label, end = skim_.endOfItem(label); i < end; ++i) {
      if (skim_[i].use >= Use::Message && skim_[i].use <= Use::Updated) return holderEndingAt(skim_, i);
    }
    return {};
  }

  void addFieldsOf(const Holder& holder) {
    using enum Holder::Kind;
    if (holder.kind == Unknown) return;
    if (holder.kind == Node) return addAttributes();
    const std::string noun = "field of " + holder.name;
    for (const TraceNames* trace : traces_) {
      const NamesWithFields& shelf = holder.kind == Row      ? trace->tables
                                     : holder.kind == Action ? trace->actions
                                                             : trace->messages;
      if (const auto known = shelf.fields.find(holder.name); known != shelf.fields.end()) add(known->second, noun);
    }
    if (holder.kind != Row) return;
    if (holder.name == kLinkTable) add("label", noun);
    forEachWritten([&](const std::string& table, const std::string& field) {
      if (table == holder.name && !field.empty()) add(field, noun);
    });
  }

  void addAttributes() {
    forEachWritten([&](const std::string& table, const std::string& field) {
      if (table.empty()) add(field, "attribute");
    });
    for (const TraceNames* trace : traces_) add(trace->attributes, "attribute");
    for (const char* coordinate : {"x", "y", "z"}) add(coordinate, "attribute");
  }

  void addTables() {
    forEachWritten([&](const std::string& table, const std::string& field) {
      if (field.empty()) add(table, "table");
    });
    for (const TraceNames* trace : traces_) add(trace->tables.names, "table");
    add(std::string(kLinkTable), "table");
  }

  /// Visits what the `on` rules write: a table with no field, a table with each field, and attributes with no table.
  template <typename Visitor>
  void forEachWritten(const Visitor& visit) {
    if (files_.empty()) files_ = workspace_.withUsed(document_);
    for (const DocumentPointer& file : files_) {
      const Skim& skim = file->skim();
      for (std::size_t verb = 0; verb < skim.tokens.size(); ++verb) {
        if (!skim[verb].isKeyword("put") && !skim[verb].isKeyword("add")) continue;
        const std::string table = skim[verb + 3].use == Use::Dotted ? skim[verb + 3].name() : "";
        if (!table.empty() && skim[verb + 4].text == "[") visit(table, "");
        for (std::size_t i = verb, end = skim.endOfDeclaration(verb); i < end; ++i) {
          if (skim[i].use == Use::Pattern && skim[i + 1].text == "=") visit(table, skim[i].name());
        }
      }
    }
  }

  Workspace& workspace_;
  const DocumentPointer& document_;
  const Skim& skim_;
  const std::vector<const TraceNames*>& traces_;
  std::vector<DocumentPointer> files_;
  std::vector<InputName> found_;
};

}  // namespace

std::vector<InputName> inputNamesFitting(Workspace& workspace, const DocumentPointer& document, std::size_t place,
                                         const std::vector<const TraceNames*>& traces) {
  return InputNameFinder(workspace, document, traces).find(place);
}

}  // namespace termos::lsp
