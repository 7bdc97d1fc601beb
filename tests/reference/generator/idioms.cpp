#include "generator/idioms.h"

#include <array>

#include "generator/choices.h"

namespace termos::reference {
namespace {

// See choices.h for `«x|y»`.
constexpr std::array kIdioms = {
    // `once per` with roles that no link ties.
    R"(roles a, b  «||config C { b(kind = "car") }|config C { a -/- b }|config C { where a.on and b.lane < 2 }»
       once per «$n|$n, $k» «|for 0s|for 1s|for 2s|for 1min»
       «a -> b : p|a -> any : p|a does p|any -> a : p»(n = $n, k = $k«||, to = b»)
       «||check true  b does q|wait 500ms|check b.lane > 0»
       assert «true|within 2s { b -> a : q }|within 1s { a does q(n = $n) }»)",
    R"(roles a, b, c  «|config C { b -- c }|config C { a -- b  c(on = true) }»
       once per $n «|for 1s|for 3s»
       «a -> b : p(n = $n)|a does p(n = $n)|either { a does p(n = $n) } or { «b does q|b does p|a does p»(n = $n«|, k = 1|, to = c») }|
         either { a -> b : p(n = $n, ok = true) } or { a -> «any|c|b» : p(n = $n, k = 1) }»
       «|check true  c does r»  assert «true|false|within 1s { c -> any : q }»)",
    // Forbidden events at a free role.
    R"(roles a, b«||, c»  «||config C { b(on = true) }»
       consider «p|p, r|r» {
         a -> «b|any» : p(n = $n)  «|wait 500ms|b does q|a does q  b does q»
         assert within «1s|3s» { b -> a : q«|(n = $n)» }
       })",
    R"(roles a, b  a does p(n = $n)
       «repeat 1|repeat 2|opt (a.on)|par { a does r } and» {
         without «b does r|b -> any : r(k = 1)|b does r, any -> b : q|b does r(n = $n)» {
           «wait 1s|a does q|b does q|a does p  b does p»
         }
       }
       «|b does q|wait 500ms»  assert «true|b.lane < 2|within 1s { b does p }»)",
    // Fan-in.
    R"(roles a, b«|, c»  a does p  «check true|wait 500ms|let $v = a.lane»  b does q«|(n = 1)|(to = a)»
       «|b does r|a does r»  assert «true|b.lane <= a.lane|within 1s { b does p }»)",
    // Thresholds and groups of `await`s.
    R"(roles a«||, b»  m = a «does|-> any :» p(n = $n)  «|let $from = a.x»
       assert «|within 2s|within 3s» {
         await «||a.lane > 0 and» «a.lane|a.x|a.lane + a.x|size(neighbours(a))» «>|>=|<|<=|=|<>» «$n|m.k + 1|$n - 0.5|1|a.y»
           «||and a.on|and a.lane <> m.k|or a.on»
       })",
    R"(roles a, b  «|config C { a -- b }»  m = a -> b : p
       assert { await «m.n < b.lane|distance(a, b) > m.k|a.lane = b.lane|neighbours(a) excludes b|
         exists i in neighbours(b) : has(i.lane) and i.lane > m.n|forall i in m.s : i.on» })",
    // Look-ups by distance, equal value and id.
    R"(roles a, b  config C {
         «||a(kind = "car")|a -/- b»
         where «||a.on and|has(b.lane) and|a.lane > 0 and b.on and»
           «distance(a, b) < 2|distance(b, a) <= 3|N >= distance(a, b)|1 > distance(a, b)|a.lane = b.lane|
             a.lane + 1 = b.lane|b.buddy = a|b = a.buddy|a.buddy = b.buddy|a.x = b.lane / a.lane»
           «||and b.on|and a.x <= b.x|and 1 / b.lane > 0|and distance(a, b) < 5»
       }
       «||config D { where «distance(a, b) >= 2|a.lane <> b.lane|not a.on» }  change D«| gap 1s»»
       «assert false|wait 500ms  assert true|a does p  assert b.on|a -> b : p  assert within 1s { b -> a : q }»)",
    R"(roles a, b, c  config C {
         «a(lane = $l)  b(lane = $l)|a -- b|where a.lane = b.lane»
         «c(buddy = $u)  a(buddy = $u)|b -- c|where distance(b, c) < 3|where c.buddy = b|where a.buddy = c and c.on»
       }
       «assert false|c does p  assert a.on|wait 1s  assert true»)",
    R"(roles a, b  config C { where distance(«a, b|b, a») «<|<=» «a.lane|b.lane * 2|a.lane + 1|1 / a.lane|a.x» «|and b.on» }
       «assert false|a does p  assert b.on»)",
    // Roles that are far apart.
    R"(roles a, b«||, c»
       config F { «||a(on = true)» where «distance(a, b) >= 2|distance(b, a) > 3|not distance(a, b) < N|0 < distance(a, b)» }
       «config G { where distance(a, b) «< 2|<= 3|< 1|< 4» «|and b.on» }  «|a -> b : p» change G«|| gap 1s» «||change F»||»
       «assert false|a -> b : q  assert within 1s { b does p }|check true  b does p  assert a.on»)",
    // Event `where`s that begin with what no run has a part in, or with a key.
    R"(roles a«|, b»  o = a does p(k = $k)
       assert «|within 3s» {
         «repeat 2|without w = a does r where «w.n = o.n|w.ok and w.k = $k|w.k > 0|$k = w.n and w.ok» »{
           m = «a does|any -> a :» q«|(ok = true)|(k = 1 / $k)» where «||m.ok and|1 / m.k > 0 and|has(m.n) and m.k < 2 and»
             «m.n = o.n|o.n + 1 = m.n|m.n = $k|m.n = 1 / o.n|m.to = a|m.n > o.n|m.n = 1» «|and m.k <= a.lane»
         }
       })",
    // Conjunctions, whose later parts may be errors where the earlier are false.
    R"(roles a, b, c  config C {
         a -- b  b -- c
         where «has(a.lane) and a.lane > 0|a.on|a.lane <> 0 and 2 / a.lane >= 1»
           and «c.on|c.lane >= a.lane|c.kind = "car"|size(neighbours(c)) > 1» «|and b.lane < 2|and (a.on or c.on)»
       }
       «assert true|b does p  assert a.lane = c.lane|a -> b : p  assert within 1s { b -> c : p }»)",
    // Quantifiers: over neighbours in a configuration, and with parts that no member changes.
    R"(roles a«|, b»  config C {
         where «exists|forall|not exists» i in neighbours(a) :
           «|has(i.lane) and|i.on implies» «i.lane = a.lane|i.x > a.x|size(neighbours(i)) > 1|
             exists j in neighbours(i) : j <> a and j.on»
       }
       «assert false|wait 1s  assert true|a does p  assert within 1s { a does q }»)",
    R"(roles a  o = a does p  m = a does «p|q»
       assert «forall|exists» i in «m.s|neighbours(a)|union(m.s, o.s)» :
         «|i <> a implies|false and|o.ok or»
         «union(o.s, [a]) includes i|union(o.s, [i]) includes m.to|difference(m.s, [i]) excludes o.to|
           intersection([i, a], o.«s|n») includes m.to|forall j in o.s : j <> m.«to|nowhere»|exists j in [0, 1] : m.n + o.k = j|size(difference(o.s, m.s)) > 1 / o.n|
           exists j in o.s : intersection(m.s, [i]) includes j or 1 / m.k > 0»)",
};

}  // namespace

std::string writeIdiom(Random& random) { return choose(random, random.pick(kIdioms)) + "\n"; }

}  // namespace termos::reference
