#include "generator/preamble.h"

#include <algorithm>
#include <array>

#include "generator/choices.h"
#include "generator/expressions.h"

namespace termos::reference {
namespace {

// The planner knows these functions well, and must not take a define for one of them.
constexpr std::array kHiders = {
    "define abs(v) = v + v\n",
    "define min(u, v) = if u < v then v else u\n",
    "define size(s) = sum e in s : 2\n",
    "define floor(v) = if v > 1 then 1 else 0\n",
    "define neighbours(b) = keys(b.route)\n",
    "define distance(b, a) = max(a.x - b.x, 0)\n",
    "define neighbours(b) = union(keys(b.link), [b.buddy])\n",
    "define hops(a, b) = size(neighbours(b))\n",
    "define connected(a, b) = has(a.route[b])\n",
    "define union(s, t) = difference(s, t)\n",
};

bool has(const std::vector<std::string>& names, const std::string& name) { return std::ranges::count(names, name) > 0; }

std::string writeZone(Random& random, const char* name) {
  std::vector<std::string> corners(random.between(3, 6));
  for (std::string& corner : corners) {
    corner = choose(random, "(«-5|-4|-2|-N|0|0.5|1|N|twice(N)|5|6», «-3|-2|-2|0|0|1|2|4|4|5»)");
  }
  return concat({"zone ", name, " = ", commaSeparated(corners), "\n"});
}

/// Its parameters are named like roles, in another order.
std::string writeDefine(Random& random, const Vocabulary::Define& define, const Vocabulary& earlier) {
  std::vector<std::string> names = random.shuffled<std::string>({"a", "b", "c"});
  names.resize(define.parameters.size());
  Visible visible{.vocabulary = &earlier};
  for (std::size_t place = 0; place < names.size(); ++place) {
    if (define.parameters[place] == Type::Node) {
      visible.roles.insert(names[place]);
    } else {
      visible.variables[names[place]] = define.parameters[place];
    }
  }
  return concat({"define ", define.name, "(", commaSeparated(names),
                 ") = ", ExpressionWriter(random, visible).write(define.result, random.between(1, 2)), "\n"});
}

class RuleWriter {
 public:
  RuleWriter(Random& random, const Vocabulary& vocabulary) : random_(random), vocabulary_(vocabulary) {}

  std::string rulesFor(const std::string& name) {
    const bool adds = name == "count" || name == "load" || name == "sent" || (name != "seen" && random_.percent(30));
    std::string text;
    for (int left = random_.oneOf({1, 1, 2, 3}); left > 0; --left) {
      const bool erases = !adds && !text.empty() && isTable(name) && random_.percent(50);
      text += concat({"on ", event(), "  ", erases ? "erase " + row(name) : write(name, adds), "\n"});
    }
    return text;
  }

 private:
  bool isTable(const std::string& name) const { return name == "cache" || has(vocabulary_.tables, name); }
  std::string fill(std::string_view shape) { return ExpressionWriter(random_, visible_).fill(shape, 1); }

  std::string update() {
    const std::string name = random_.word({"lane", "position", "x", "on", "link", "route", "route", "cache"});
    if (has(vocabulary_.written, name)) return "a updates n";
    if (name != "link" && !isTable(name)) return "a updates " + name;
    visible_.variables["$key"] = name == "cache" ? Type::Number : Type::Node;
    return "a updates " + name + "[$key]";
  }

  std::string event() {
    visible_ = {.roles = {"a"}, .vocabulary = &vocabulary_};
    std::string text = random_.percent(25) ? update() : choose(random_, "«a does|a -> any :|any -> a :» «p|q|r»");
    if (random_.percent(25)) {
      text += fill("(«to = $to|n = $n|k = 1|ok = true|k = @n»)");
      if (text.ends_with("$to)")) visible_.variables["$to"] = Type::Node;
      if (text.ends_with("= $n)")) visible_.variables["$n"] = Type::Number;
    }
    // A link's row has none of a message's fields.
    if (text.find("updates link") == std::string::npos && random_.percent(80)) {
      visible_.labels = {"m"};
      text = "m = " + text;
    }
    return random_.percent(20) ? text + fill(" where @t") : text;
  }

  std::string row(const std::string& table) {
    if (visible_.labels.empty() || random_.percent(30)) return "a." + table + fill(table == "cache" ? "[@n]" : "[@v]");
    return "a." + table +
           choose(random_, table == "cache" ? "[m.«n|k|k|ok»]" : "[«m.to|m.to|m.to|peer(m)|«m.to|m.s»»]");
  }

  std::string amount(const std::string& name) {
    if (name == "load") return fill("«0.1|0.1|0.2|-0.1|@n * 0.1|@n / 3|10000000000000000.0»");
    return fill(visible_.labels.empty() ? "«1|1|2|-1|@n»" : "«1|1|-1|m.n|m.n|m.k|@n|@n»");
  }

  std::string values(const std::string& name, bool adds) {
    if (!isTable(name)) {
      const std::string other = !adds && random_.percent(25) ? fill(", who = @v") : "";
      return concat({"(", name, " = ", amount(name), other, ")"});
    }
    if (adds) return concat({random_.word({"(n = ", "(n = ", "(k = ", "(k = 1, n = "}), amount(name), ")"});
    return random_.percent(15) ? ""
                               : concat({"(n = ", amount(name), fill("«|, to = @v|, to = @v|, s = @s, to = @v»)")});
  }

  std::string write(const std::string& name, bool adds) {
    return concat(
        {adds ? "add " : "put ", isTable(name) ? row(name) : "a", values(name, adds),
         fill("«||| for @c| for @c| for @c| for @c| for @d| for «1ns|2ns|(500ms - 1ns)|(500ms - 1ns)|9223372036s»»")});
  }

  Random& random_;
  const Vocabulary& vocabulary_;
  Visible visible_;
};

}  // namespace

Vocabulary makeVocabulary(Random& random) {
  Vocabulary vocabulary;
  for (int left = random.oneOf({0, 0, 1, 1, 2, 3}); left > 0; --left) {
    const std::string name = random.word(
        {"last", "last", "count", "count", "load", "lane", "seen", "seen", "sent", "sent", "route", "cache"});
    if (has(vocabulary.written, name)) continue;
    vocabulary.written.push_back(name);
    const bool isTable = name == "seen" || name == "sent" || name == "route";
    std::vector<std::string>& names = isTable ? vocabulary.tables : vocabulary.attributes;
    if (name != "cache") names.insert(names.end(), 2, name);
  }
  // The language's newer words stay usable as names.
  std::vector<std::string> names = random.shuffled<std::string>({"f", "g", "path", "zone", "select", "put"});
  names.resize(random.oneOf({0, 1, 2, 3}));
  for (const std::string& name : names) {
    const Type result = random.oneOf({Type::Truth, Type::Truth, Type::Number, Type::Node, Type::Set, Type::Duration});
    std::vector<Type> parameters(random.between(1, 3), Type::Node);
    for (std::size_t place = 1; place < parameters.size(); ++place) {
      parameters[place] = random.oneOf({Type::Node, Type::Node, Type::Number, Type::Set, Type::Duration, Type::Truth});
    }
    vocabulary.defines.push_back({name, result, parameters});
  }
  return vocabulary;
}

std::string writeHider(Random& random, const std::string& file) {
  std::vector<std::string> called;
  for (const std::string hider : kHiders) {
    const std::size_t name = hider.find(' ');
    if (file.find(hider.substr(name, hider.find('(') - name + 1)) != std::string::npos) called.push_back(hider);
  }
  return called.empty() ? "" : random.pick(called);
}

std::string writePreamble(Random& random, const Vocabulary& vocabulary) {
  std::vector<std::string> lines = {"define twice(v) = v + v\n", writeZone(random, "Y"), writeZone(random, "Z")};
  Vocabulary earlier = vocabulary;
  earlier.defines.clear();
  for (const Vocabulary::Define& define : vocabulary.defines) {
    lines.push_back(writeDefine(random, define, earlier));
    earlier.defines.push_back(define);
  }
  for (const std::string& name : vocabulary.written) {
    if (random.percent(90)) lines.push_back(RuleWriter(random, vocabulary).rulesFor(name));
  }
  std::string text;
  for (const std::string& line : random.shuffled(lines)) text += line;
  return text;
}

}  // namespace termos::reference
