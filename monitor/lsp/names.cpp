#include "lsp/names.h"

#include <algorithm>
#include <set>

namespace termos::lsp {
namespace {

/// Gathers declared names, kind by kind, as they are seen from one token.
class Sight {
 public:
  Sight(Workspace& workspace, const DocumentPointer& document, std::size_t place)
      : workspace_(workspace),
        document_(document),
        skim_(document->skim()),
        place_(place),
        first_(skim_[place].declaration),
        end_(skim_.endOfDeclaration(place)) {}

  std::vector<Declared> gather() && {
    const Token& token = skim_[place_];
    switch (token.use == Use::Variable ? Use::Variable : token.expected) {
      case Use::Variable:
        addVariables();
        break;
      case Use::Opening:
      case Use::Role:
      case Use::Peer:
        addRoles();
        break;
      case Use::Label:
        addLabels();
        break;
      case Use::Configuration:
        addOwn(Use::NewConfiguration);
        break;
      case Use::LinkLabel:
        addFromFiles(workspace_.withUsed(document_), {Use::NewRange});
        break;
      case Use::Scenario:
        addFromFiles(workspace_.around(document_), {Use::NewScenario});
        break;
      case Use::Value:
        addValues();
        break;
      default:
        break;
    }
    return std::move(found_);
  }

 private:
  void addValues() {
    addMembers();
    addOwn(Use::NewParameter);
    addRoles();
    addLabels();
    if (skim_[place_ + 1].text == ".") return;  // Nothing else has fields or attributes.
    addFromFiles(workspace_.withUsed(document_), {Use::NewParam, Use::NewDefine, Use::NewZone});
    addVariables();
  }

  void addOwn(Use use) {
    for (std::size_t i = first_; i < end_; ++i) {
      if (skim_[i].use == use) found_.push_back({document_, i, use});
    }
  }

  void addFromFiles(const std::vector<DocumentPointer>& documents, const std::set<Use>& uses) {
    for (const DocumentPointer& document : documents) {
      const std::vector<Token>& tokens = document->skim().tokens;
      for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (uses.contains(tokens[i].use)) found_.push_back({document, i, tokens[i].use});
      }
    }
  }

  /// The declaration that has the roles and variables: this one or, in a waiver, that of its scenario.
  std::optional<Declared> owner() const {
    if (!skim_[first_].isKeyword("waive")) return Declared{document_, first_};
    return skim_[first_ + 1].use == Use::Scenario ? declarationOf(workspace_, document_, first_ + 1) : std::nullopt;
  }

  void addRoles() {
    const std::optional<Declared> home = owner();
    if (!home) return;
    const Skim& skim = home->document->skim();
    const bool isRule = skim[home->place].isKeyword("on");
    for (std::size_t i = home->place, end = skim.endOfDeclaration(i); i < end; ++i) {
      const bool acts = isRule && (skim[i].use == Use::Role || skim[i].use == Use::Peer) && skim[i].text != "any";
      if (acts || skim[i].use == Use::NewRole) found_.push_back({home->document, i, Use::NewRole});
      if (acts) return;
    }
  }

  /// Each where it is bound: at its first mention that is more than a listing after `per`.
  void addVariables() {
    const std::optional<Declared> home = owner();
    if (!home) return;
    const Skim& skim = home->document->skim();
    std::set<std::string_view> bound;
    bool listing = false;
    for (std::size_t i = home->place, end = skim.endOfDeclaration(i); i < end; ++i) {
      listing = skim[i].isKeyword("per") || (listing && !skim[i].opensItem);
      if (skim[i].use == Use::Variable && !listing && bound.insert(skim[i].text).second) {
        found_.push_back({home->document, i, Use::Variable});
      }
    }
  }

  /// The nearest first. A label is out of sight once the operand, copy or `without` to which it is local has ended.
  void addLabels() {
    std::vector<std::size_t> visible;
    std::vector<std::size_t> blocks;  // For each open block, the first token whose labels end with it.
    std::size_t fragment = first_;
    std::vector<std::size_t> fragments;
    for (std::size_t i = first_; i < place_; ++i) {
      const Token& token = skim_[i];
      if (token.use == Use::Keyword && token.opensItem) fragment = i;
      if (token.use == Use::NewLabel) visible.push_back(i);
      if (token.text == "{") {
        if (skim_[fragment].isKeyword("without")) forgetFrom(fragment, visible);
        blocks.push_back(keepsLabelsLocal(skim_[fragment]) ? i : kNoToken);
        fragments.push_back(fragment);
      } else if (token.text == "}" && !blocks.empty()) {
        forgetFrom(blocks.back(), visible);
        fragment = fragments.back();
        blocks.pop_back();
        fragments.pop_back();
      }
    }
    std::ranges::reverse(visible);
    for (const std::size_t label : visible) found_.push_back({document_, label, Use::NewLabel});
  }

  static bool keepsLabelsLocal(const Token& fragment) {
    return fragment.text == "alt" || fragment.text == "opt" || fragment.text == "either" || fragment.text == "repeat";
  }

  static void forgetFrom(std::size_t first, std::vector<std::size_t>& labels) {
    std::erase_if(labels, [&](std::size_t label) { return label >= first; });
  }

  /// The innermost first. A body extends from its colon to the end of the brackets or the statement around it.
  void addMembers() {
    std::set<std::size_t> enclosing = {kNoToken};
    for (std::size_t open = skim_[place_].bracket; open != kNoToken; open = skim_[open].bracket) enclosing.insert(open);
    std::size_t colons = 0;
    for (std::size_t i = place_; i > first_ && !skim_[i].opensItem;) {
      const Token& token = skim_[--i];
      if (!enclosing.contains(token.bracket)) continue;
      if (token.text == ":") ++colons;
      if (token.use != Use::NewMember || colons == 0) continue;
      --colons;
      found_.push_back({document_, i, Use::NewMember});
    }
  }

  Workspace& workspace_;
  const DocumentPointer& document_;
  const Skim& skim_;
  std::size_t place_;
  std::size_t first_;  ///< Of the token's declaration,
  std::size_t end_;    ///< and after its last token.
  std::vector<Declared> found_;
};

/// Whether the tokens around a name allow it to mean something of this kind.
bool mayMean(const Skim& skim, std::size_t place, Use kind) {
  if (skim[place].use != Use::Value) return true;
  if (skim[place + 1].text == "(") return kind == Use::NewDefine;
  const bool ofEvent =
      skim[place - 1].text == "(" && (skim[place - 2].text == "time" || skim[place - 2].text == "peer");
  return kind != Use::NewLabel || ofEvent || skim[place + 1].text == ".";
}

}  // namespace

std::vector<Declared> namesFitting(Workspace& workspace, const DocumentPointer& document, std::size_t place) {
  return Sight(workspace, document, place).gather();
}

std::optional<Declared> declarationOf(Workspace& workspace, const DocumentPointer& document, std::size_t place) {
  const Token& token = document->skim()[place];
  if (declares(token.use)) return Declared{document, place, token.use};
  if (token.use == Use::Keyword || token.use == Use::Other) return std::nullopt;
  const std::string name = token.name();
  for (const Declared& declared : namesFitting(workspace, document, place)) {
    if (declared.token().name() == name && mayMean(document->skim(), place, declared.as)) return declared;
  }
  return std::nullopt;
}

std::string_view nounFor(Use declared) {
  using enum Use;
  static const std::map<Use, std::string_view> kNouns = {
      {NewParam, "param"},       {NewRange, "link range"},  {NewDefine, "define"},
      {NewZone, "zone"},         {NewScenario, "scenario"}, {NewConfiguration, "configuration"},
      {NewRole, "role"},         {NewLabel, "label"},       {NewParameter, "parameter"},
      {NewMember, "set member"}, {Variable, "variable"}};
  return kNouns.at(declared);
}

std::string_view declaringText(const Declared& declared) {
  const Skim& skim = declared.document->skim();
  std::size_t first = declared.place;
  while (first > 0 && !skim[first].opensItem) --first;
  const std::size_t end =
      declared.as == Use::NewConfiguration ? skim.endOfBlock(declared.place) : skim.endOfItem(declared.place);
  return declared.document->text().substr(skim[first].begin, skim[end - 1].end() - skim[first].begin);
}

}  // namespace termos::lsp
