// The skim guesses from neighbouring tokens. The parser is its judge, on every file here that parses.

#include <doctest/doctest.h>

#include <regex>

#include "language/load.h"
#include "language/parse.h"
#include "language/walk.h"
#include "lsp/names.h"
#include "lsp/vocabulary.h"
#include "support/files.h"

namespace termos::lsp {
namespace {

using namespace testing;

/// What the syntax tree says of each name, by its offset.
class ParsedUses {
 public:
  explicit ParsedUses(const syntax::File& file) {
    for (const syntax::Name& path : file.uses) note(path, Use::Path);
    for (const syntax::Definition& param : file.params) note(param.name, Use::NewParam, param.value);
    for (const syntax::Definition& link : file.links) note(link.name, Use::NewRange, link.value);
    for (const syntax::Zone& zone : file.zones) note(zone.name, Use::NewZone);
    for (const syntax::Function& define : file.functions) {
      note(define.name, Use::NewDefine, define.body);
      for (const syntax::Name& parameter : define.parameters) note(parameter, Use::NewParameter);
    }
    for (const syntax::StateRule& rule : file.rules) {
      visit(rule.event);
      note(rule.role, Use::Role);
      for (const syntax::Pattern& value : rule.values) note(value.name, Use::Pattern, value.value);
    }
    for (const syntax::Scenario& scenario : file.scenarios) visit(scenario);
  }

  std::map<std::uint32_t, Use> uses;

 private:
  void note(const syntax::Name& name, Use use) {
    if (name.span.line > 0) uses[name.span.begin] = use;
  }
  void note(const syntax::Name& name, Use use, const syntax::Expression& value) {
    note(name, use);
    visit(value);
  }

  void visit(const syntax::Expression& whole) {
    using enum syntax::Expression::Kind;
    forEachPart(whole, [&](const syntax::Expression& part) {
      if (part.kind == Name || part.kind == Access || part.kind == Call || part.kind >= Row)
        note(part.name, Use::Value);
      if (part.kind >= ForAll && part.kind <= Closure) note(part.name, Use::NewMember);
      note(part.member, Use::Dotted);
      note(part.field, Use::Dotted);
    });
  }

  void visit(const syntax::Event& event) {
    using enum syntax::Event::Kind;
    if (event.label) note(*event.label, Use::NewLabel);
    note(event.role, event.kind == Receive ? Use::Peer : Use::Role);
    for (const syntax::Name& receiver : event.receivers) note(receiver, Use::Peer);
    note(event.name, event.kind == Action ? Use::Action : event.kind == Update ? Use::Updated : Use::Message);
    for (const syntax::Pattern& pattern : event.patterns) note(pattern.name, Use::Pattern, pattern.value);
    if (event.where) visit(*event.where);
  }

  void visit(const syntax::Scenario& scenario) {
    note(scenario.name, Use::NewScenario);
    for (const syntax::Name& role : scenario.roles) note(role, Use::NewRole);
    for (const syntax::Configuration& configuration : scenario.configurations) {
      note(configuration.name, Use::NewConfiguration);
      for (const syntax::Constraint& constraint : configuration.constraints) {
        note(constraint.role, Use::Role);
        note(constraint.other, Use::Role);
        for (const syntax::Name& label : constraint.labels) note(label, Use::LinkLabel);
        for (const syntax::Pattern& pattern : constraint.patterns) note(pattern.name, Use::Pattern, pattern.value);
        if (constraint.key) note(constraint.key->name, Use::Dotted, constraint.key->value);
        if (constraint.condition) visit(*constraint.condition);
      }
    }
    forEachStatement(scenario.body, [&](const syntax::Statement& statement) {
      note(statement.role, Use::Role);
      if (statement.kind == syntax::Statement::Kind::Receives) note(statement.name, Use::Label);
      if (statement.kind == syntax::Statement::Kind::Change) note(statement.name, Use::Configuration);
      for (const syntax::Name& name : statement.names) note(name, Use::Considered);
      for (const syntax::Name& role : statement.over) note(role, Use::Role);
      for (const syntax::Event& event : statement.events) visit(event);
      for (const syntax::Expression& expression : statement.expressions) visit(expression);
    });
  }
};

TEST_CASE("the skim reads each name as the parser does, and finds where it is declared") {
  std::size_t names = 0;
  for (const char* folder : {"scenarios", "tests/conformance", "docs", "tools"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(sourcePath(folder))) {
      if (entry.path().extension() != ".termos") continue;
      const SourceFile source = readSourceFile(entry.path());
      Workspace workspace(sourcePath("scenarios"));
      if (loadScenarios({source}, {}, {}, {workspace.useFinder()}).refused()) continue;
      const DocumentPointer document = workspace.documentOf(source);
      std::vector<Diagnostic> none;
      for (const auto& [offset, use] : ParsedUses(parse(source, none)).uses) {
        const std::size_t place = document->skim().nameAt(offset + 1);
        const Token& token = document->skim()[place];
        const bool needsDeclaration = use >= Use::Role && use <= Use::Value && use != Use::LinkLabel &&
                                      use != Use::Path && token.text != "any" && findFunction(token.text) == nullptr;
        if (token.use != use || (needsDeclaration && !declarationOf(workspace, document, place))) {
          FAIL_CHECK(source.path, ":", document->positionOf(offset).line + 1, ": ", token.text);
        }
        ++names;
      }
    }
  }
  CHECK(names > 2000);
}

TEST_CASE("the editor can explain every keyword and built-in function") {
  const std::string grammar = readFile(sourcePath("grammar/Termos.g4"));
  const std::regex keyword(R"(\n[A-Z]+ +: '([a-z]+)' ;)");
  std::size_t keywords = 0;
  for (std::sregex_iterator each(grammar.begin(), grammar.end(), keyword); each != std::sregex_iterator(); ++each) {
    CHECK_MESSAGE(findKeyword(each->str(1)) != nullptr, each->str(1));
    ++keywords;
  }
  CHECK(keywords > 50);

  std::string functions;
  for (const Term& term : terms()) {
    if (term.standsIn(Place::Function)) functions += (functions.empty() ? "" : ", ") + std::string(term.word);
  }
  CHECK(loadScenarios({{"f", "param P = unheard_of(1)"}}).diagnostics.at(0).help.ends_with("one of " + functions));
}

}  // namespace
}  // namespace termos::lsp
