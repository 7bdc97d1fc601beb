#include "mapped.h"

namespace termos::testing {
namespace {

const std::string kLogMapping = R"(format = "log"
line = '^(?P<time>.+?) \[(?P<host>\w+)\] (?P<text>.*)'
time = "{time}"
node = "{host}"
[[rule]]
match = 'sent (?P<kind>\w+) (?P<seq>\d+) to (?P<to>\S+)'
event = "send"
name = "{kind}"
id = "{host}.{seq}"
peer = "{to}"
fields = ["seq"]
[[rule]]
match = 'route to (?P<dst>\S+) via (?P<via>\S+), flags (?P<flags>\S+), knows (?P<known>.*)'
event = "put"
name = "route"
key = { from = "{dst}", as = "node" }
fields = { next = { from = "{via}", as = "node" }, flags = { from = "{flags}", as = "hex" }, known = { from = "{known}", split = ", " } }
[[rule]]
match = 'DEBUG'
event = "skip"
[nodes]
"10.0.0.2" = "b"
)";

const std::string kTableMapping = R"(format = "csv"
name = "{type}"
id = "{@line}"
fields = { size = "{bytes}" }
[[rule]]
event = "send"
time = "{sent}"
node = "{from}"
peer = "{to}"
[[rule]]
also = true
has = ["received"]
event = "receive"
time = "{received}"
node = "{to}"
peer = "{from}"
)";

TEST_CASE("a log's lines become events in order of time, and those that match nothing are counted") {
  CHECK(mapped(kLogMapping,
               "started\n2.5 [1] sent req 10 to 10.0.0.2\n2 [b] DEBUG x\n1 [b] sent hello 1 to 255.255.255.255\n"
               "3 [1] route to 10.0.0.2 via 10.0.0.2, flags 1f, knows 4, 2\n4 [b] asleep\n") ==
        "1 node 1\n1 send b hello id=b.1 seq=1\n2.5 send 1 req id=1.10 peer=b seq=10\n3 put 1 flags=31 known=[2,4] "
        "next=b\n"
        "warning: trace: 2 lines matched nothing in the mapping; the first is line 1: started\n");
}

TEST_CASE("a log's time may be a date, a clock, an epoch time, a number with a unit, or in a given format") {
  const auto timeOf = [](const std::string& time, const std::string& keys = "") {
    const std::string said = mapped(keys + kLogMapping, time + " [a] sent m 1 to *\r\n");
    return said.substr(0, said.find(" send"));
  };
  CHECK(timeOf("1970-01-02 00:00:01,250") == "86401.25");
  CHECK(timeOf("\x1b[32m7\x1b[0m") == "7");
  CHECK(timeOf("01:00:00.5") == "3600.5");
  CHECK(timeOf("1700000000123") == "1700000000.123");
  CHECK(timeOf("+2.5e+09ns") == "2.5");
  CHECK(timeOf("1500", "time_unit = 'ms'\n") == "1.5");
  CHECK(timeOf("Jan  2 00:00:03", "time_format = '%b %e %H:%M:%S'\n") == "86403");
  CHECK_CONTAINS(timeOf("01/02/2024 10:00"), "--date-order");
  CHECK_CONTAINS(timeOf("soon"), "error: trace:1: the time must be");
  CHECK_CONTAINS(timeOf("soon"), "(m:3)");
}

TEST_CASE("a row of a table may give a send and a receive, however the table was saved") {
  const std::string events =
      "1 node 2\n1 send 1 req id=2 peer=2 size=1200\n1.25 send 2 hello id=3\n1.5 receive 2 req id=2 peer=1 size=1200\n";
  CHECK(mapped(kTableMapping, "sent,received,from,to,type,bytes\n1,1.5,1,2,req,1200\n1.25,,2,-1,hello,\n") == events);
  CHECK(mapped(kTableMapping,
               "\xef\xbb\xbfSent;Received;From;To;Type;Bytes\r\n1;1,5;1;2;\"req\";1.200\r\n1,25;NA;2;;hello;NaN\r\n") ==
        events);
  CHECK(mapped(kTableMapping,
               "sent\treceived\tfrom\tto\ttype\tbytes\n1\t1.5\t1\t2.0\treq\t1200\n1."
               "25\t\t2\t\thello\t\nTotal\t\t\t\t\t1200\n") ==
        events + "warning: trace: skipped line 4: a total, an average or the like\n");
  CHECK(mapped("columns = ['sent', 'received', 'from', 'to', 'type', 'bytes']\n" + kTableMapping,
               "\n1 1.5 1 2 req 1200\n1.25 NA 2 * hello NA\n") == events);
  CHECK_CONTAINS(mapped(kTableMapping, "sent,received,from,to,type,bytes\n1,,1,,m,192.168.100.200\n"),
                 "size=192.168.100.200");
}

TEST_CASE("JSON of another shape is read by paths, with its times exact") {
  const std::string mapping = R"(format = "jsonl"
time = "{ts}"
node = "{host.id}"
[[rule]]
when = { kind = "pkt" }
event = { from = "{dir}", values = { tx = "send", rx = "receive" } }
name = "{pkt.type}"
fields = { hops = "{pkt.path}", first = "{pkt.path.0}", ok = "{pkt.ok}", lost = "{pkt.lsot}" }
[[rule]]
event = "position"
x = { from = "{at.0}", scale = 0.01 }
y = { from = "{at.1}", scale = 0.01 }
)";
  CHECK(
      mapped(
          mapping,
          R"({"ts":1700000000.123456789,"host":{"id":7},"kind":"pkt","dir":"tx","pkt":{"type":"r\u0065q","path":[3,"a"],"ok":true}}
{"ts":1700000001,"host.id":7,"at":[45, 200],"other":{"deep":[[1]]}})") ==
      "1700000000.123456789 send 7 req first=3 hops=[3,\"a\"] ok=true\n1700000001 position 7 0.45 2\n"
      "warning: trace: no line had a value at \"pkt.lsot\" (m:8)\n");
  CHECK_CONTAINS(mapped(mapping, R"({"ts":1,"host":{"id":7},"kind":"pkt","dir":"fwd"})"),
                 R"(trace:1: "fwd" is no kind of event)");
  CHECK_CONTAINS(mapped(mapping, "{\"ts\":1,\n"), "trace:1: the object does not end with its line");
  CHECK_CONTAINS(mapped(mapping, "[\n{}\n]\n"), "jq -c");
}

TEST_CASE("a wrong mapping is refused with its line and the cause") {
  const std::string log = "format = 'log'\nline = '(?P<t>\\d+) (?P<who>\\w+)'\ntime = '{t}'\nnode = '{who}'\n";
  const std::initializer_list<std::pair<std::string, std::string>> cases = {
      {"format = 'xml'", "m:1: the format is"},
      {"time = '{t}'", "m:1: say first what the mapping reads"},
      {"", "the mapping does nothing"},
      {"format = 'log'\nline = \"\\d\"", "m:2: this is not TOML"},
      {"format = 'log'\nline = '(?<t>.)'", "a named group is (?P<NAME>"},
      {"use = 'coja'", "m:1: coja: no such file or mapping; did you mean cooja?"},
      {"use = 'm'", "in a circle"},
      {log + "evnt = 'send'", "m:5: there is no key evnt here; did you mean event?"},
      {log + "event = 'recieve'", "m:5: there is no event \"recieve\"; did you mean receive?"},
      {log + "[[rule]]\nevent = 'send'", "m:5: say where the name comes from"},
      {log + "event = 'send'\nname = '{whom}'", "m:6: no regular expression here has a group (?P<whom>"},
      {log + "event = 'send'\nname = '{who'", "m:6: the braces"},
      {log + "event = 'position'\nx = 1", "a place is x and y"},
      {log + "[[rule]]\nevent = 'node'\n[[rule]]\nevent = 'leave'", "m:7: this rule is never reached"},
      {log + "[[rule]]\nevent = 'node'\ntime_unit = 'ms'", "m:7: time_unit goes above the first [[rule]]"},
      {"format = 'csv'\ntime = 'time'", "m:2: the time would never change"},
      {"format = 'csv'\ntime = '{time}'\nevent = 'node'\nnode = '{nodes}'",
       "has no column \"nodes\"; did you mean \"node\"?"},
      {"format = 'csv'\ntime = '{time}'\nevent = 'node'\nnode = 'node'", "\"node\" was taken as that very text (m:4)"},
      {"[nodes]\n7 = 'car'", "m:2: a number in a field may be a node or not"},
      {"[rename.names]\nneighbours = 'link'", "m:2: the table \"link\" is built in"},
  };
  for (const auto& [mapping, cause] : cases) CHECK_CONTAINS(mapped(mapping, "time,node\n1,a\n"), cause);
  CHECK_CONTAINS(mapped(kLogMapping, "1 [a] sent m 1 to 10.0.0.9\n"),
                 "no peer, such as 10.0.0.9, is ever an event's node");
}

TEST_CASE("the ONE's messages are read as external events, and from an EventLogReport") {
  const auto messages = [](std::string_view lines) {
    return linesWith(spelt("0 CONN p1 c2 up\n" + std::string(lines)), "uid=");
  };
  CHECK(
      messages("1 C M1 1 2 10k\n2 S M1 p1 c2\n3 A M1 p1 c2\n4 S M1 p1 c2\n5 DE M1 p1 c2\n6 DR M1 p1\n") ==
      "1 action p1 offer src=p1 dst=c2 uid=M1 size=10000\n2 send p1 data id=1 peer=c2 src=p1 dst=c2 uid=M1 size=10000\n"
      "3 action p1 abort id=1 peer=c2 src=p1 dst=c2 uid=M1 size=10000\n4 send p1 data id=2 peer=c2 src=p1 dst=c2 "
      "uid=M1 size=10000\n"
      "5 receive c2 data id=2 peer=p1 src=p1 dst=c2 uid=M1 size=10000\n5 action c2 deliver src=p1 dst=c2 uid=M1 "
      "size=10000\n"
      "6 action p1 drop src=p1 dst=c2 uid=M1 size=10000 reason=dropped\n");
  CHECK(messages("1 C p1 M1\n2 S p1 c2 M1\n3 DE p1 c2 M1 D\n4 R p1 M1\n") ==
        "1 action p1 offer src=p1 uid=M1\n2 send p1 data id=1 peer=c2 src=p1 uid=M1\n3 receive c2 data id=1 peer=p1 "
        "src=p1 uid=M1\n"
        "3 action c2 deliver src=p1 dst=c2 uid=M1\n4 action p1 remove src=p1 uid=M1\n");
  CHECK_CONTAINS(spelt("0 CONN a b up\n1 C M1 a b 5\n2 S M1 a\n"), "error: trace:3: too few words follow S");
}

TEST_CASE("each track of a GPX file is a node") {
  const auto point = [](const std::string& latitude, const std::string& inside) {
    return "<trkpt lat='" + latitude + "' lon='11'>" + inside + "</trkpt>\n";
  };
  const auto track = [](const std::string& name, const std::string& points) {
    return "<trk><name>" + name + "</name><trkseg>" + points + "</trkseg></trk>";
  };
  const auto file = [](const std::string& tracks) {
    return "<?xml version='1.0'?>\n<!-- <a> -->\n<gpx>" + tracks + "</gpx>";
  };
  const std::string first = point("48", "<ele>520</ele><time>1970-01-01T01:00:01+01:00</time>");
  const std::string second =
      point("48.001", "<time>1970-01-01T00:00:02.5Z</time><extensions><g:e><g:speed>3.5</g:speed></g:e></extensions>");
  CHECK(spelt(file(track("Morning ride", first + second))) ==
        "1 position trace 0 0 520\n2.5 position trace 0 111.19 speed=3.5\n");
  CHECK(spelt(file(track("", second) + track("bus", first + point("48", "")))) ==
        "1 position bus 0 0 520\n2.5 position trace:1 0 111.19 speed=3.5\nwarning: trace: skipped 1 point with no "
        "time, from line 5 on\n");
  CHECK_CONTAINS(spelt(file(track("a", point("48", "")))), "its points have no times");
  CHECK_CONTAINS(spelt(file(track("a", first + point("north", "<time>2024-01-01T00:00:00Z</time>")))),
                 "trace:4: lat must be a number");
  CHECK_CONTAINS(spelt(file(track("a", first)).substr(0, 90)), "not valid XML, or cut short");
}

}  // namespace
}  // namespace termos::testing
