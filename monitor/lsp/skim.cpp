#include "lsp/skim.h"

#include <algorithm>
#include <map>

#include "lsp/vocabulary.h"

namespace termos::lsp {
namespace {

bool isAmong(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

bool namesEvent(Use use) { return use == Use::Message || use == Use::Action || use == Use::Updated; }

/// Whether it shows that the word before it is an event's role.
bool followsActor(const Token& token) { return token.text == "->" || hasPlace(token.text, Place::Verb); }

Use expectedAfterKeyword(std::string_view keyword) {
  using enum Use;
  static const std::map<std::string_view, Use> kNext = {
      {"param", NewParam},   {"link", NewRange},    {"define", NewDefine},
      {"zone", NewZone},     {"use", Path},         {"scenario", NewScenario},
      {"waive", Scenario},   {"roles", NewRole},    {"config", NewConfiguration},
      {"does", Action},      {"updates", Updated},  {"change", Configuration},
      {"receives", Label},   {"absent", Role},      {"consider", Considered},
      {"over", Role},        {"put", Role},         {"add", Role},
      {"erase", Role},       {"forall", NewMember}, {"exists", NewMember},
      {"select", NewMember}, {"sum", NewMember},    {"closure", NewMember},
      {"on", Opening},       {"without", Opening},  {"par", Opening},
      {"once", Opening},     {"unless", Opening},   {"true", Opening},
      {"false", Opening}};
  const auto found = kNext.find(keyword);
  return found != kNext.end() ? found->second : Value;
}

class Skimmer {
 public:
  explicit Skimmer(std::string_view text) : text_(text) {
    for (const Lexeme& lexeme : lexemesOf(text)) {
      if (lexeme.kind == Lexeme::Kind::Comment) {
        skim_.comments.push_back(lexeme);
      } else {
        skim_.tokens.push_back({lexeme});
      }
    }
  }

  Skim read() && {
    for (; place_ < skim_.tokens.size(); ++place_) readToken(skim_.tokens[place_]);
    return std::move(skim_);
  }

 private:
  const Token& back(std::size_t distance) const { return skim_[place_ - distance]; }
  const Token& ahead(std::size_t distance) const { return skim_[place_ + distance]; }

  void readToken(Token& token) {
    token.expected = expected();
    const bool declaration = opensDeclaration(token);
    if (declaration || plainlyOpensItem(token)) {
      token.expected = Use::Opening;
      brackets_.clear();
    }
    if (declaration) {
      declaration_ = place_;
      depth_ = 0;
      inConfiguration_ = false;
      roles_.clear();
    }
    token.declaration = declaration_;
    token.depth = depth_;
    token.inConfiguration = inConfiguration_;
    if (!brackets_.empty()) token.bracket = brackets_.back();
    token.use = declaration ? Use::Keyword : useOf(token);
    token.opensItem = declaration || (token.expected == Use::Opening && opensItem(token));
    if (token.use == Use::NewRole) roles_.push_back(token.text);
    if (token.kind == Lexeme::Kind::Sign) followBrackets(token.text);
  }

  void followBrackets(std::string_view sign) {
    if (sign == "(" || sign == "[") brackets_.push_back(place_);
    if ((sign == ")" || sign == "]") && !brackets_.empty()) brackets_.pop_back();
    if (sign != "{" && sign != "}") return;
    brackets_.clear();
    inConfiguration_ = sign == "{" && back(1).use == Use::NewConfiguration;
    if (sign == "{") ++depth_;
    if (sign == "}" && depth_ > 0) --depth_;
  }

  Use expected() const {
    const Token& before = back(1);
    if (before.text.empty()) return Use::Opening;
    if (before.kind == Lexeme::Kind::Sign) return expectedAfterSign(before.text);
    if (before.use != Use::Keyword || back(2).isKeyword("unless")) return Use::Opening;
    return expectedAfterKeyword(before.text);
  }

  Use expectedAfterSign(std::string_view sign) const {
    const Use earlier = back(2).use;
    if (isAmong(sign, {")", "]", "{", "}"})) return Use::Opening;
    if (sign == ".") return Use::Dotted;
    if (sign == "->") return Use::Peer;
    if (sign == "|" || (sign == ":" && earlier == Use::Role && inConfiguration_)) return Use::LinkLabel;
    if (sign == ":" && (earlier == Use::Peer || earlier == Use::Role)) return Use::Message;
    if (sign == "-/-" || (sign == "-" && back(2).text == "-" && back(3).use == Use::Role)) return Use::Role;
    if (sign == "=" && earlier == Use::NewLabel) return Use::Role;
    if (sign == "(") return expectedFirstInBracket();
    if (sign != ",") return Use::Value;
    if (!brackets_.empty()) return skim_[brackets_.back() + 1].expected;
    if (earlier == Use::NewRole || earlier == Use::Role || earlier == Use::Peer || earlier == Use::Considered) {
      return earlier;
    }
    return skim_[item_].isKeyword("without") ? Use::Opening : Use::Value;
  }

  Use expectedFirstInBracket() const {
    const Token& owner = back(2);
    if (owner.use == Use::NewDefine) return Use::NewParameter;
    return namesEvent(owner.use) || owner.use == Use::Role || owner.text == "]" ? Use::Pattern : Use::Value;
  }

  bool opensDeclaration(const Token& token) const {
    if (!hasPlace(token.text, Place::Declaration)) return false;
    if (depth_ == 0 && token.expected == Use::Opening && !back(1).isKeyword("on")) return true;
    // What stands before it is unfinished.
    const Token& next = ahead(1);
    const bool named = next.kind == Lexeme::Kind::Word || next.kind == Lexeme::Kind::Text;
    if (!token.beginsLine || !named || next.beginsLine || followsActor(next) || hasPlace(next.text, Place::Joint)) {
      return false;
    }
    const bool unindented = token.begin == 0 || text_[token.begin - 1] == '\n' || text_[token.begin - 1] == '\r';
    return depth_ == 0 || unindented;
  }

  /// Whether a line begins in a way that cannot go on with the line before.
  bool plainlyOpensItem(const Token& token) const {
    if (!token.beginsLine || token.kind != Lexeme::Kind::Word || back(2).use == Use::NewLabel) return false;
    if (followsActor(ahead(1)) || (ahead(1).text == "=" && followsActor(ahead(3)) && !ahead(2).beginsLine)) return true;
    const bool asName = ahead(1).beginsLine || (ahead(1).kind == Lexeme::Kind::Sign && ahead(1).text != "{");
    return hasPlace(token.text, Place::Statement) && !asName && !hasPlace(ahead(1).text, Place::Joint);
  }

  bool opensItem(const Token& token) {
    const bool forbidden = back(1).isKeyword("without") || back(1).text == ",";
    const bool keyword = token.use == Use::Keyword && !back(1).isKeyword("unless") &&
                         (hasPlace(token.text, inConfiguration_ ? Place::Constraint : Place::Statement) ||
                          hasPlace(token.text, Place::Heading));
    if (!keyword && token.use != Use::Role && token.use != Use::NewLabel) return false;
    if (!forbidden) item_ = place_;
    return depth_ > 0;
  }

  Use useOf(const Token& token) const {
    if (token.kind == Lexeme::Kind::Variable) return Use::Variable;
    if (token.kind == Lexeme::Kind::Text) {
      const bool mayBeQuoted = token.expected >= Use::Message || token.expected == Use::LinkLabel ||
                               token.expected == Use::NewRange || token.expected == Use::Path;
      return mayBeQuoted ? token.expected : Use::Other;
    }
    if (token.kind != Lexeme::Kind::Word) return Use::Other;
    if (token.expected == Use::Opening) return useOfOpening(token);
    return token.expected == Use::Value && isKeywordInValue(token) ? Use::Keyword : token.expected;
  }

  Use useOfOpening(const Token& token) const {
    if (back(1).use == Use::Role && hasPlace(token.text, Place::Verb)) return Use::Keyword;
    const Token& next = ahead(1);
    if (next.text == "=") return Use::NewLabel;
    const bool isRole = std::ranges::count(roles_, token.text) > 0;
    const bool actsAsRole = followsActor(next) || (inConfiguration_ && isAmong(next.text, {"-", "-/-", "(", "."}));
    const bool isKeyword = findKeyword(token.text) != nullptr && token.text != "any";
    return !isKeyword || next.text == "->" || (isRole && actsAsRole) ? Use::Role : Use::Keyword;
  }

  bool isKeywordInValue(const Token& token) const {
    const Token& next = ahead(1);
    if (isAmong(token.text, {"not", "true", "false"})) return true;
    if (isAmong(token.text, {"forall", "exists", "select", "sum", "closure"})) {
      return next.kind == Lexeme::Kind::Word && !next.beginsLine && !hasPlace(next.text, Place::Joint);
    }
    const bool beforeValue = next.kind != Lexeme::Kind::Sign || isAmong(next.text, {"(", "[", "-"});
    const bool inAssert = back(1).isKeyword("assert") && isAmong(token.text, {"within", "unless"});
    return (token.text == "if" || inAssert) && beforeValue;
  }

  std::string_view text_;
  Skim skim_;
  std::size_t place_ = 0;
  std::size_t declaration_ = 0;
  std::size_t item_ = kNoToken;  ///< The first token of the latest statement.
  std::size_t depth_ = 0;
  bool inConfiguration_ = false;
  std::vector<std::size_t> brackets_;
  std::vector<std::string_view> roles_;
};

}  // namespace

std::string Token::name() const {
  if (!text.starts_with('"')) return std::string(text);
  std::string plain;
  for (std::size_t i = 1; i < text.size() && text[i] != '"'; ++i) {
    if (text[i] == '\\' && i + 1 < text.size()) ++i;
    plain += text[i];
  }
  return plain;
}

const Token& Skim::operator[](std::size_t place) const {
  static const Token kNone{{.beginsLine = true}};
  return place < tokens.size() ? tokens[place] : kNone;
}

std::size_t Skim::nameAt(std::size_t offset) const {
  const auto first = std::ranges::lower_bound(tokens, offset, {}, &Token::end);
  for (auto token = first; token != tokens.end() && token->begin <= offset; ++token) {
    if (token->kind != Lexeme::Kind::Sign && token->kind != Lexeme::Kind::Number) return token - tokens.begin();
  }
  return kNoToken;
}

std::size_t Skim::endOfDeclaration(std::size_t place) const {
  return std::ranges::upper_bound(tokens, tokens[place].declaration, {}, &Token::declaration) - tokens.begin();
}

std::size_t Skim::endOfItem(std::size_t place) const {
  const auto endsIt = [](const Token& token) { return token.opensItem || token.text == "{" || token.text == "}"; };
  return std::ranges::find_if(tokens.begin() + static_cast<std::ptrdiff_t>(place) + 1, tokens.end(), endsIt) -
         tokens.begin();
}

std::size_t Skim::endOfBlock(std::size_t place) const {
  const std::size_t end = endOfDeclaration(place);
  for (std::size_t i = place; i < end; ++i) {
    if (tokens[i].text == "}" && tokens[i].depth <= tokens[place].depth + 1) return i + 1;
  }
  return end;
}

Skim skim(std::string_view text) { return Skimmer(text).read(); }

}  // namespace termos::lsp
