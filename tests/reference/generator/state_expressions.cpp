// The expressions that need a Vocabulary, written from shapes with holes: see ExpressionWriter::fill.

#include <cctype>
#include <map>
#include <vector>

#include "generator/choices.h"
#include "generator/expressions.h"

namespace termos::reference {
namespace {

struct Shapes {
  std::vector<const char*> flat;
  std::vector<const char*> nested;
};

// The definition leaves the last digit of a sine or a bearing open, so they are rounded or compared with plain angles.
const std::map<Type, Shapes>& shapesByType() {
  static const std::map<Type, Shapes> kShapes = {
      {Type::Truth,
       {{"«||not »has(@r«||.to|.n|.k»)", "«|not »has(@h.@a)", "«|not »has(@h.«link[@v]|cache[@k]|cache[@k].n|who»)",
         "(has(@r.n) and @R.n «=|>|<» «0|1|1|2»)", "(has(@r.to) «and|implies» @R.to «=|!=» @v)",
         "(has(@h.@a) and @H.@A «>|>=|=|<» «0|1|1|2|0.3»)", "«|not »connected(@h, @v)",
         "(connected(@h, @g) and hops(@G, @H) «>|=|<=» «1|1|2»)", "«|not »inside(«@h|@h|@v», «Y|Z»)",
         "bearing(@h, @g) «<|<=|=|>=» «0|45|90|180|270|100»"},
        {"(if @t then @t else @t)", "(«forall|exists» @i in «nodes()|keys(@h.@b)» @: @t)",
         "(closure @i from @h @: if has(@i.@b[@g].to) then @i.@B[@G].to else []) «includes|excludes» «@H|@H|@G»",
         "(exists @j in keys(@h.cache) : @H.cache[@j].n «=|>» @n)",
         "«has(@h.route[@g.s])|connected(@g.s, @h)|has(@h.cache[@t])»"}}},
      {Type::Number,
       {{"@h.@a", "@r.«n|n|k»", "(if has(@r.n) then @R.n else «0|1»)", "(if has(@h.@a) then @H.@A else «0|1»)",
         "@h.cache[@k].n", "hops(@h, @v)", "size(«keys(@h.@b)|keys(@h.cache)|nodes()»)"},
        {"(if @t then @n else @n)", "(sum @i in @s @: @n)", "(sum @i in @s @: «0.1|@n * 0.1|@n / 3»)",
         "(sum @j in «keys(@h.cache)|[0.3, 0.1, @n, 0.2]|[9223372036854775807, -3, @n]» : @j)",
         "floor(@n«|| / 2| * -1.5»)", "sqrt(@n«|| - 1| * 4»)",
         "floor(«sin|cos»(«bearing(@h, @g)|min(@n, 9) * 30|-45|400») * 10 + 0.377)", "floor(bearing(@h, @v) + 0.123)",
         "twice(@n)"}}},
      {Type::Node,
       {{"@r.to", "(if has(@r.to) then @R.to else @h)", "(if has(@h.who) then @H.who else @g)"},
        {"(if @t then @v else @v)"}}},
      {Type::Set,
       {{"keys(@h.«@b|@b|link»)", "nodes()", "(if has(@r.s) then @R.s else [])"},
        {"(select @i in @s @: @t)",
         "(closure @i from «@h|@h|@v|@s» @: «neighbours(@i)|keys(@i.@b)|@i.buddy|@i.s|@s|@v»)",
         "(closure @i from «@h|@s» @: if @t then «@s|@v|neighbours(@i)» else [])",
         "(closure @i from @h @: if @i != @g and has(@i.@b[@G]) then @i.@B[@G].to else [])",
         "(closure @i from @h @: select @j in neighbours(@i) : «@j.on|has(@j.@b[@i])|@i.link[@j].label != \"far\"»)",
         "(if @t then @s else @s)"}}},
      {Type::Duration, {{"twice(@c)", "«0.0005h|(1h / 3600)»"}, {"(if @t then @d else @d)", "twice(@d)"}}},
      {Type::Text, {{"@h.link[@v].label"}, {"(if @t then \"car\" else \"near\")"}}},
  };
  return kShapes;
}

}  // namespace

bool ExpressionWriter::turnsToState() {
  return visible_.vocabulary != nullptr && !visible_.roles.empty() && random_.percent(35);
}

std::string ExpressionWriter::ofState(Type type, int depth) {
  for (const Vocabulary::Define& define : visible_.vocabulary->defines) {
    if (define.result != type || !random_.percent(depth < 0 ? 10 : 45)) continue;
    std::vector<std::string> arguments;
    arguments.reserve(define.parameters.size());
    for (const Type parameter : define.parameters) {
      arguments.push_back(parameter == Type::Node && random_.percent(70) ? holder() : write(parameter, depth - 1));
    }
    return concat({define.name, "(", commaSeparated(arguments), ")"});
  }
  const Shapes& shapes = shapesByType().at(type);
  return fill(random_.pick(depth > 0 && random_.percent(65) ? shapes.nested : shapes.flat), depth);
}

std::string ExpressionWriter::fillHole(char hole, int depth) {
  const std::map<char, Type> types = {
      {'t', Type::Truth}, {'n', Type::Number}, {'v', Type::Node}, {'s', Type::Set}, {'d', Type::Duration}};
  if (types.contains(hole)) return write(types.at(hole), depth - 1);
  if (hole == 'h' || hole == 'g') return holder();
  if (hole == 'a') return random_.pick(visible_.vocabulary->attributes);
  if (hole == 'b') return random_.pick(visible_.vocabulary->tables);
  if (hole == 'c') return constantDuration();
  if (hole == 'k') return random_.percent(50) ? random_.word({"0", "1", "2.0", "\"1\"", "true"}) : simpleNumber();
  if (hole == 'r') return fill("@h.@b[@v]", 0);
  return "j" + std::to_string(depth);
}

std::string ExpressionWriter::fill(std::string_view shape, int depth) {
  const std::string chosen = choose(random_, shape);
  const std::string member = "i" + std::to_string(visible_.members.size());
  ExpressionWriter writer = *this;
  std::map<char, std::string> filled;
  std::string text;
  for (std::size_t place = 0; place < chosen.size(); ++place) {
    if (chosen[place] != '@') {
      text += chosen[place];
      continue;
    }
    const char hole = chosen[++place];
    if (hole == ':') {
      writer.visible_.members.insert(member);
      text += hole;
    } else if (hole == 'i') {
      text += member;
    } else if (std::isupper(hole) != 0) {
      text += filled.at(static_cast<char>(std::tolower(hole)));
    } else {
      text += filled[hole] = (hole == 'g' ? *this : writer).fillHole(hole, depth);
    }
  }
  return text;
}

}  // namespace termos::reference
