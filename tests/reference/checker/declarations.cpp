#include "checker/declarations.h"

#include <stdexcept>

#include "checker/evaluate.h"

namespace termos::reference {
namespace {

void addParams(Declarations& declared) {
  for (std::size_t round = 0; round < declared.file->params.size(); ++round) {
    for (const syntax::Definition& param : declared.file->params) {
      try {
        declared.params.emplace(param.name.text, evaluate(param.value, {&declared}));
      } catch (const std::out_of_range&) {
        continue;  // It uses a later param.
      }
    }
  }
}

void addWritten(const syntax::StateRule& rule, Declarations& declared) {
  const bool adds = rule.write == syntax::StateRule::Write::Add;
  if (rule.key) declared.writtenTables.insert(rule.key->name.text);
  for (const syntax::Pattern& value : rule.values) {
    if (!rule.key) declared.writtenAttributes.insert(value.name.text);
    if (adds) (rule.key ? declared.rowTotals[rule.key->name.text] : declared.attributeTotals).insert(value.name.text);
  }
}

void addWatched(const syntax::Event& form, Names& watched) {
  if (form.kind == syntax::Event::Kind::Update) watched.insert(form.name.text);
}

void addWatched(const syntax::Block& block, Names& watched) {
  for (const syntax::Statement& statement : block) {
    for (const syntax::Event& form : statement.events) addWatched(form, watched);
    for (const syntax::Block& inner : statement.blocks) addWatched(inner, watched);
  }
}

}  // namespace

Declarations declarationsOf(const syntax::File& file) {
  Declarations declared{&file};
  for (const syntax::Function& define : file.functions) declared.defines[define.name.text] = &define;
  addParams(declared);
  const auto metres = [&](const syntax::Expression& constant) {
    return static_cast<double>(asNumber(evaluate(constant, {&declared})));
  };
  for (const syntax::Definition& link : file.links) declared.ranges[metres(link.value)] = link.name.text;
  for (const syntax::Zone& zone : file.zones) {
    for (const auto& [x, y] : zone.corners) declared.zones[zone.name.text].push_back({metres(x), metres(y), 0});
  }
  for (const syntax::StateRule& rule : file.rules) {
    addWritten(rule, declared);
    addWatched(rule.event, declared.watched);
  }
  for (const syntax::Scenario& scenario : file.scenarios) addWatched(scenario.body, declared.watched);
  return declared;
}

}  // namespace termos::reference
