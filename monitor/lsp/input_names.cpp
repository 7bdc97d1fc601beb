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
  InputNameFinder(const Context& context, const KnownInput& known)
      : context_(context), skim_(context.document->skim()), known_(known) {}

  std::vector<InputName> find(std::size_t place) && {
    const Use expected = skim_[place].expected;
    for (const TraceNames* trace : known_.traces) {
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
    const std::optional<Declared> declared = declarationOf(context_.workspace, context_.document, owner);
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
    for (const TraceNames* trace : known_.traces) {
      const NamesWithFields& shelf = holder.kind == Row      ? trace->tables
                                     : holder.kind == Action ? trace->actions
                                                             : trace->messages;
      if (const auto known = shelf.fields.find(holder.name); known != shelf.fields.end()) add(known->second, noun);
    }
    if (holder.kind != Row) return;
    if (holder.name == kLinkTable) add("label", noun);
    addWritten(holder.name, noun);
  }

  void addAttributes() {
    addWritten("", "attribute");
    for (const TraceNames* trace : known_.traces) add(trace->attributes, "attribute");
    for (const char* coordinate : {"x", "y", "z"}) add(coordinate, "attribute");
  }

  void addTables() {
    for (const auto& [table, fields] : known_.written) {
      if (!table.empty()) add(table, "table");
    }
    for (const TraceNames* trace : known_.traces) add(trace->tables.names, "table");
    add(std::string(kLinkTable), "table");
  }

  void addWritten(const std::string& table, const std::string& noun) {
    if (!known_.written.contains(table)) return;
    for (const std::string& field : known_.written.at(table)) add(field, noun);
  }

  const Context& context_;
  const Skim& skim_;
  const KnownInput& known_;
  std::vector<InputName> found_;
};

}  // namespace

KnownInput::KnownInput(const Context& context) : traces(context.traces.chosenBy(*context.document)) {
  for (const DocumentPointer& file : context.workspace.withUsed(context.document)) {
    const Skim& skim = file->skim();
    for (std::size_t verb = 0; verb < skim.tokens.size(); ++verb) {
      if (!skim[verb].isKeyword("put") && !skim[verb].isKeyword("add")) continue;
      const bool ofRow = skim[verb + 3].use == Use::Dotted && skim[verb + 4].text == "[";
      std::set<std::string>& fields = written[ofRow ? skim[verb + 3].name() : ""];
      for (std::size_t i = verb, end = skim.endOfDeclaration(verb); i < end; ++i) {
        if (skim[i].use == Use::Pattern && skim[i + 1].text == "=") fields.insert(skim[i].name());
      }
    }
  }
}

std::vector<InputName> inputNamesFitting(const Context& context, const KnownInput& known, std::size_t place) {
  return InputNameFinder(context, known).find(place);
}

}  // namespace termos::lsp
