#include "generator/waivers.h"

#include "language/walk.h"

namespace termos::reference {
namespace {

/// Its roles, and the variables of its events' patterns. Some of those may be unbound when a run fails.
std::vector<std::string> waivableNames(const syntax::Scenario& scenario) {
  std::vector<std::string> names;
  for (const syntax::Name& role : scenario.roles) names.push_back(role.text);
  forEachStatement(scenario.body, [&](const syntax::Statement& statement) {
    for (const syntax::Event& event : statement.events) {
      for (const syntax::Pattern& pattern : event.patterns) {
        if (pattern.value.kind == syntax::Expression::Kind::Variable) names.push_back("$" + pattern.value.name.text);
      }
    }
  });
  return names;
}

}  // namespace

std::string writeWaivers(Random& random, const std::vector<syntax::File>& files) {
  std::string text = "param Known = 1\n";
  int ticket = 0;
  for (const syntax::File& file : files) {
    for (const syntax::Scenario& scenario : file.scenarios) {
      for (int left = random.between(0, 2); left > 0; --left) {
        const std::string condition = concat({" where ", random.pick(waivableNames(scenario)),
                                              random.word({" = Known", " != Known", " = 2", " != 7", " < 2"})});
        text += concat({"waive ", scenario.name.text, random.percent(10) ? "" : condition, " \"ticket ",
                        std::to_string(++ticket), "\"\n"});
      }
    }
  }
  return text;
}

}  // namespace termos::reference
