#include "generator/state_idioms.h"

#include <array>
#include <sstream>

#include "generator/choices.h"

namespace termos::reference {
namespace {

struct Template {
  const char* preamble;
  const char* body;
};

constexpr const char* kPath = R"(define path(a, d) = closure x from a : «
    if x != d and has(x.route[d]) then x.route[d].to else []|
    if x != d and has(x.route[d].to) then x.route[d].to else []|
    if x != d and has(x.route[d].to) and neighbours(x) includes x.route[d].to then x.route[d].to else []|
    if has(x.route[d].to) then [x.route[d].to] else []|x.route[d].to»
    «|on n updates link[$peer]  put n(unsettled = true) for «500ms|1s|2s»|
      on m = any -> n : p  put n.route[m.to](to = peer(m)) «|for 3s»|
      on m = n does «p|q»  put n.route[m.to](to = n.buddy, n = m.n) «|for 3s»
      on m = n does r  erase n.route[m.to]|on n updates route[$d]  put n(unsettled = 1) for 1s»)";

constexpr const char* kTotals =
    R"(on m = «n -> any :|n does|any -> n :» p  add n(load = «m.n|1|m.n * 0.1|0.1|m.k - 1») «|for 1s|for 2s|for 3s|for m.k * 1s|for 1h»
    «|on m = n does q  add n(load = «-1|0.2|10000000000000000.0|9223372036854775807|m.k * 1e308|m.ok», count = 1) for «0s|1ns|500ms|2s»»
    on m = n -> any : «p|q»  add n.sent[«m.to|m.to|peer(m)»](n = «1|m.n|0.1») «|for 1s|for 3s»
    «|on m = any -> n : «p|q»  add n.sent[m.to](k = 1) for «1s|(2s - 1ns)»|on m = any -> n : p  add n.got[peer(m)](n = 1) for 2s»)";

constexpr const char* kMemory =
    R"(on m = «any -> n :|n does» p  put n.seen[«peer(m)|m.to|m.to»]«|(n = m.n)|(n = m.n)|(n = m.n, to = n.buddy)» «|for 1s|for 2s|for m.k * 1s|for (m.k - 1) * 1s»
    «|on n does q(to = $o)  erase n.seen[$o]|on m = n does «p|q»  put n.seen[m.to](n = m.k) «|for 500ms|for 0s»|on n updates link[$o] where not has(n.link[$o])  erase n.seen[$o]»
    on m = «n does p|n updates lane|n updates position»  put n(last = «m.n|m.n|if has(n.last) then n.last + 1 else 0»«|, who = m.to») «|for 1s|for 1ns»
    «|on m = n does «p|q» where m.ok  put n(last = m.k) «|for 2s»»)";

constexpr const char* kPlaces =
    R"(zone Z = «(-2, -2), (2, -2), (2, 4), (-2, 4)|(-4, 0), (0, 4), (4, 0), (0, -4)|(-4, -2), (5, -2), (5, 0), (0, 0), (0, 4), (-4, 4)|
      (-4, -2), (4, 4), (4, -2), (-4, 4)|(0, 0), (N, 0), (5, 0)|(0, 5), (3, -3), (-5, 2), (5, 2), (-3, -3)»
    define off(a, b) = abs((a - b + 180) mod 360 - 180)
    «|on n updates «position|x» where inside(n, Z)  add n(count = 1) for 2s»)";

// See choices.h for `«x|y»`.
constexpr std::array kStateIdioms = {
    // Routing loops, black holes and convergence.
    Template{kPath, R"(roles a  config Loop { a.route[$d]«||(n = 1)|(to = $h)»
       where «path(a, $d) includes a|path(a, $d) includes a|path(a, $d) excludes $d|size(path(a, $d)) > 1» }
       «|wait 1ns|wait 500ms|wait 2s»  assert «false|false|within 1s { a updates route[$d] }|path(a, $d) = [a]»)"},
    Template{kPath, R"(roles a, d  config Wrong {
         where connected(a, d) «|and forall x in nodes() : not has(x.unsettled)»
         where «path(a, d) excludes d|path(a, d) excludes d or size(path(a, d)) > hops(a, d)|not has(a.route[d])|a.route[d].n != hops(a, d)»
       }
       «|wait 1ns|wait 1s»  assert «false|false|within 2s «|unless change» { await path(a, d) includes d }»)"},
    Template{
        kPath,
        R"(roles a«|, b»  m = a «does p|-> any : p|updates route[$key]» where has(m.to)  «|let $way = path(a, m.to)»
       assert «|within 1s|within 3s» { await «path(a, m.to) includes m.to|connected(a, m.to)|not connected(a, m.to)|hops(a, m.to) > 1|
         size(nodes()) < 3|has(a.route[m.to])|keys(a.route) includesAll neighbours(a)|forall x in nodes() : x = a or has(x.route[a])» })"},
    // Rows as directed links.
    Template{
        kPath,
        R"(roles a, b  config Used { «|a -- b» a.route[«$d|$d|b|a.buddy»](to = b«||, n = $l») «||b.route[a]|b(on = true)» }
       «config Dead { a -/- b }  change Dead«| gap 1s»|config Gone { absent b }  change Gone|
         config Back { b.route[a](to = $h) }  change Back«| gap 2s»||»
       assert «false|within 1s unless change { await keys(a.route) excludes b }|within 2s { a updates route[$key] }»)"},
    Template{
        kPath,
        R"(roles a, b, c  config C { «a.route[c](to = b)|a.route[$d](to = b)  b.route[$d](to = c)|a.route[$d](to = b)  c.route[$d](to = b)|
         a.route[b]  b.route[c]|a.link[b](label = $c)  b.link[c](label = $c)|a.route[$d](n = $l)  b.cache[$l](to = c)|
         a.route[$d](to = b)  b.route[$e](to = c)  where $d != $e»  «||b -/- c|c.route[a]|where not has(b.route[c])» }
       «assert false|wait 500ms  assert true|a -> b : p  assert within 1s { b -> c : p }|c does p  assert has(c.route[a])»)"},
    Template{
        kPath,
        R"(roles a, b, c  config Old { a.route[$d](to = b«|, n = $l») }  config New { a.route[$d](to = c«|, n = $j») }
       «|a does p»  change New«|| gap 1s| gap 3s»  «||change Old|change Old gap 1s»
       assert «false|a.route[$d].n < 2|connected(a, c)|within 1s { c updates route[$d] }»)"},
    Template{
        kPath,
        R"(roles a, b  «config Without { absent b  a.route[$d]«|(to = $h)» }  config With { a.route[$d](to = b) }  change With|
         config With { a.route[b]«|(to = $h)» }  config Without { absent b  a.route[b] }  change Without|
         config Near { a.link[$d]«|(label = "near")|(label = $c)»  b(«buddy = $d|on = true») }»
       «|wait 500ms»  assert «false|size(keys(a.route)) > 1|within 1s { a updates route[b] }»)"},
    // Parts of the network.
    Template{
        "",
        R"(roles a, b  config C { «|b(kind = "rsu")|a -/- b» where «connected(a, b)|not connected(a, b)|hops(a, b) «=|>|<=» «1|2»|
         (closure x from a : select y in neighbours(x) : y.on) includes b|size(nodes()) «> 3|= 3»» }
       «||config D { where «not connected(a, b)|hops(b, a) = 1» }  change D«| gap 1s»»
       «assert false|wait 1s  assert true|a does p  assert hops(a, b) < 2|a -> b : p  assert connected(b, b.buddy)»)"},
    Template{"",
             R"(roles a  «a does p|config C { where size(select x in nodes() : x.on) «>|=» «1|2» }|a updates link[$o]»
       let $part = union([a], closure x from a : «neighbours(x)|x.s|keys(x.route)|x.buddy»)
       let $votes = sum x in $part : «x.lane|x.lane * 0.1 + 0.1|size(neighbours(x))»
       assert «$votes > 2|nodes() includesAll $part|size(select x in $part : x.kind = "rsu") = 1»)"},
    // Conditions on two roles, with a part that names neither. With `mod 2`, nearly every change of the part shows.
    Template{"", R"(roles a, b  config C { «|||a -- b|a.route[b]» where «
         forall x in (select y in nodes() : «y.on|y.lane > 0|size(neighbours(y)) = 1») : «x.lane + b.lane >= a.lane|connected(a, x) or x = b»|
         «|b.on implies» (a.lane + b.lane) mod 2 = (sum y in nodes() : «y.lane|1|size(keys(y.route))») mod 2|
         (a.on and b.on) = (size(select y in nodes() : «y.kind = "rsu"|has(y.lane) and y.lane > 0|size(neighbours(y)) = 1») mod 2 = 0)» }
       «|||wait 500ms»  assert false)"},
    // Previous values, and the order of updates.
    Template{"",
             R"(roles a  «||once per $d|once per $d for 1s»  old = a updates «route|route|cache»[$d] «|where has(old.n)»
       new = a updates «route[$d]|route[$d]|route[$e]|link[$d]|cache[$d]|route[old.to]»
       assert «not has(new.n) or new.n >= old.n|time(new) > time(old)|false»)"},
    Template{"", R"(roles a«||, b»  u = a updates «position|lane|x|y|z|on|s|cache|route[$d]|link[$d]»
       «consider lane, position, route, p|within 2s|repeat 1|without a updates «lane|link[$o]|x|route[a.buddy]»» {
         either { v = a updates «position|lane|kind|cache[$e]|cache[1]» let $got = 1 } or { a updates «x|buddy|route[$e]|cache» let $got = 2 }
           or { a does p  let $got = 3 }
       }
       assert «false|has(u.x) and u.x = a.x|peer(u) = ""»)"},
    Template{"", R"(roles a, b  «|config C { a -- b }»  u = a updates «link[b]|route[b]|lane|position|route[$d](to = b)»
       assert within «0s|0s|1s» { b updates «link[a]|route[$d]|lane|position» })"},
    // Duty cycles and other totals.
    Template{
        kTotals,
        R"(roles a  config Over { «where a.load > «0|1|2|0.3»|a(load = «0|1|$l|$l»)|a.sent[$d]«|(n = $l)|(k = 0)|(n = $l, k = $j)»|
         where has(a.load) and not has(a.count)|where (sum x in nodes() : x.load) > 2|where (sum d in keys(a.sent) : a.sent[d].n) > 1» }
       «||wait 1ns|wait 1s|a -> any : p»  assert false)"},
    Template{
        kTotals,
        R"(roles a, b  config Lossy { «a.sent[b]|a -- b||a.sent[b](n = 1)»  where a.sent[b].n «>= 1|= 0|> 1» «|and b.sent[a].«n|k» = 0|and not has(b.got[a])» }
       «|wait 500ms|b does p»  assert «false|a.load <= b.load|within 2s { await a.sent[b].n = 0 }»)"},
    Template{
        kTotals,
        R"(roles a  «a updates load(load = $v)|a updates load|a updates sent[$d](n = $v)|a updates sent[$d]|a updates lane(load = $v)|
         m = a -> any : p  let $v = a.load  let $w = a.sent[m.to].n»
       assert «false|false|within «0s|1ns|1s|(1s + 1ns)» { «a updates load|await a.load = 0|await a.load > 1» }»)"},
    // Last heard from, and other memories.
    Template{kMemory, R"(roles a  m = «a -> any :|any -> a :|a does» «p|q»  «||wait 1ns|wait 1s|wait 1s + 1ns»
       assert «has(a.seen[«peer(m)|m.to»])|not has(a.seen[m.to].n) or m.n >= a.seen[m.to].n|has(a.last) and a.last = m.n|
         within «1ns|1s|3s» { await «|not» has(a.«seen[m.to]|last») }»)"},
    Template{
        kMemory,
        R"(roles a«|, b»  «config C { a.seen[$d]«|(n = $l)» }|config C { a(last = $l) }|a updates seen[$d]«|(n = $l)»|a updates last«|(last = $l)»|
         config C { a(last = $l) }  config D { where not has(a.last) }  change D»
       «||wait 1s»  assert «false|false|within 1s { a updates «last|who|seen[$e]» }»)"},
    Template{
        kMemory,
        R"(roles a, b  config C { «a.seen[b]|a.seen[$d](to = b)|a(who = b)|where a.last = b.last|a(last = $l)  b(last = $l)» «|a -/- b|b.seen[a]» }
       «||config D { where not has(a.seen[b]) }  change D«| gap 1s»»  «|a -> b : p»  assert «false|b.on»)"},
    // An attribute and a table of one name, of which rules write one or both.
    Template{
        R"(«on m = n does p  put n(route = m.n, s = m.s, kind = "rsu") «|for 1s»|on m = n does p  add n(route = m.n) «|for 1s»|»
       «on m = n does «p|q»  put n.route[m.«to|ok|n»](n = size(keys(n.route))) «|for 1s»|on m = n does q  add n.route[m.to](n = 1) for 2s|»
       on u = n updates «lane|cache[$key]|z»  put n(last = «u.route|u.n|size(nodes())|hops(n, n.buddy)») «|for 1ns»)",
        R"(roles a«||, b»  «a updates route|u = a updates route[$d]|a updates s(s = $v)|a updates last(last = $v)|a does p»
       assert «|within 0s|within 1ns|within 1s» {
         «a updates route[$e](n = $w)|a updates route(route = $w)|par { a updates kind } and { a updates s }|
           without a updates route[$e] { wait 1ns }|either { wait 1ns } or { a updates last }»
       }
       )"},
    // Values that are no nodes, where nodes belong.
    Template{"define linked(x) = neighbours(x)\ndefine via(x, d) = x.route[d].to",
             R"(roles a  m = a does p  let $x = «m.to|m.n|m.ok|m.s|m.n / 2 + 6.5|keys(a.cache)|union(m.s, [m.ok, 7.0])»
       let $v = «closure x from $x : «linked(x)|x.buddy|x.on|[x, x.lane]|via(x, a)»|connected(«a, $x|$x, $x»)|has(a.route[$x])|via($x, a)|
         select x in [$x] : has(x.route[a])|sum x in $x : size(keys(x.route))|hops($x, $x)»
       assert false)"},
    // Two steps that may take one update.
    Template{"", R"(roles a, b  config C { a -- b }  «a does p|a updates lane|b updates position»
       assert «|within 1s» { either { a updates route[«b|$d»] } or { a updates route[$e]«|(n = $n)» } })"},
    // Shares.
    Template{"", R"(roles a, b  «||config C { a -- b }»  «||once per $n for 1s»
       tolerate «0|0.25|0.5|1 / 3|0.75|0.9» «|per a|per b, a|per $n|per a, $k|per $s»
       a does p(to = b, n = $n, k = $k, s = $s)  assert «within «500ms|2s|1min» { b does q«|(n = $n)» }|b.lane > $n»)"},
    // Places.
    Template{kPlaces,
             R"(roles a  «config C { where «|not» inside(a, Z) «|and a.lane > 0» }|u = a updates «position|x|y»|
         config Out { where not inside(a, Z) }  config In { where inside(a, Z) }  change In»
       assert «false|inside(a, Z)|within 2s { await «|not» inside(«a|a.buddy», Z) }»)"},
    Template{
        kPlaces,
        R"(roles a, b  config C { «|a -- b» where «off(bearing(a, b), a.lane * 90) < 20|bearing(a, b) «=|<|>=» «0|90|180|315»|
         inside(a, Z) and inside(b, Z)|floor(a.x / 3) = floor(b.x / 3)|sqrt(a.x - b.x) < 2» }
       «|a does p»  let $ahead = floor(distance(a, b) * «sin|cos»(bearing(a, b) - a.lane * 90) + 0.377)  assert $ahead > 0)"},
    // Arguments are evaluated first, once, and keep their meaning under the body's own names.
    Template{
        R"(define first(u, v) = u
       define near(b, a) = exists x in neighbours(b) : x = a or «has(x.route[a])|x.lane = a.lane»
       define either_way(x, y) = near(x, y) «and|or» near(y, x)
       define later(t, n) = if n > 0 then t * n else t
       param M = first(N, 1) + «0|floor(sqrt(N))»)",
        R"(roles a«|, b»  «|config C { where «first(a.on, 1 / a.lane)|exists x in nodes() : x != a and near(x, a)|either_way(a, a.buddy)» }»
       m = a does p«||(n = first(1, a.nowhere), k = 1)|(k = first($n, 2), n = $n)»
       assert «first(m.ok, 1 / m.n)|forall x in m.s : either_way(a, x)|within later(T, m.n) { a does q }|
         within later(500ms, M) { await near(m.to, a) }|first(true, m.s)»)"},
};

/// Without empty lines and indentation, which would mislead the shrinker.
std::string tidied(const std::string& text) {
  std::istringstream lines(text);
  std::string result;
  for (std::string line; std::getline(lines >> std::ws, line);) result += line + "\n";
  return result;
}

}  // namespace

std::vector<StateIdiom> writeStateIdioms(Random& random, int count) {
  const Template chosen = random.pick(kStateIdioms);
  std::vector<StateIdiom> idioms(count);
  for (StateIdiom& idiom : idioms)
    idiom = {tidied(choose(random, chosen.preamble)), tidied(choose(random, chosen.body))};
  return idioms;
}

}  // namespace termos::reference
