#include "generator/rows.h"

#include "generator/choices.h"

namespace termos::reference {

DraftRow writeRow(Random& random, const Visible& visible, bool inFirst) {
  const std::vector<std::string> roles = random.shuffled<std::string>({visible.roles.begin(), visible.roles.end()});
  DraftRow row{.read = {roles[0]}};
  const auto otherRole = [&] {
    return *row.named.insert(roles.size() == 1 ? roles[0] : roles[1 + random.index(roles.size() - 1)]).first;
  };
  const auto reading = [&](const char* rest) { return *row.read.insert(random.pick(roles)).first + rest; };
  const auto key = [&](const std::string& variable, const char* attribute, const std::string& plain) {
    if ((inFirst || visible.variables.contains(variable)) && random.percent(55)) return variable;
    return random.percent(25) ? reading(attribute) : plain;
  };

  const std::string table =
      random.percent(25) ? random.word({"cache", "link"}) : random.pick(visible.vocabulary->tables);
  const bool byNumber = table == "cache";
  const std::string variable = byNumber ? random.word({"$e", "$l"}) : random.word({"$d", "$d", "$d", "$u"});
  const std::string plain = byNumber                                 ? random.word({"0", "1", "N", "N - 1", "true"})
                            : roles.size() > 1 && random.percent(80) ? otherRole()
                                                                     : random.word({"7", "\"hub\""});
  row.row = concat({roles[0], ".", table, "[", key(variable, byNumber ? ".lane" : ".buddy", plain), "]"});
  if (table == "link") {
    row.fields = choose(random, R"(«|(label = "near")|(label = $c)»)");
  } else if (table != "sent" && random.percent(40)) {
    row.fields = concat({"(to = ", otherRole(), choose(random, "«|||, n = $l|, n = 1»)")});
  } else if (random.percent(25)) {
    row.fields = "(n = " + reading(".lane") + ")";
  } else {
    row.fields =
        choose(random, "«|||(n = 0)|(n = 1)|(n = 1)|(n = $l)|(n = $j)|(to = $h)|(to = $u)|(k = $j + 0, n = $j)»");
  }
  return row;
}

void contradictRow(Random& random, DraftRow& row) {
  if (row.missing || random.percent(50)) {
    row.missing = !row.missing;
  } else if (row.row.find(".link[") != std::string::npos) {
    row.fields = row.fields == "(label = \"far\")" ? "(label = \"near\")" : "(label = \"far\")";
  } else {
    row.fields = row.fields == "(n = 1)" ? "(n = 0)" : "(n = 1)";
  }
}

}  // namespace termos::reference
