#include "mapped.h"

namespace termos::testing {
namespace {

const std::string kMessages = R"(format = "csv"
columns = ["t", "what", "at", "id", "other"]
time = "{t}"
event = "{what}"
node = "{at}"
name = "m"
id = "{id}"
peer = "{other}"
)";

const std::string kActions = "format = 'csv'\nevent = 'action'\nname = 'm'\n";
const std::string kTimed = kActions + "node = 'a'\ntime = '{t}'\n";

TEST_CASE("a mapping's nodes and peers are present from the start, unless it says when they are") {
  const std::string rows = "1,send,a,1,b\n2,send,a,2,dead\n3,receive,b,1,a\n4,send,c,3,*\n";
  CHECK(linesWith(mapped(kMessages, rows), "1 node ") == "1 node b\n1 node dead\n1 node c\n");
  CHECK_CONTAINS(mapped(kMessages, rows), "1 peer that never acted, such as dead, counted as present");
  CHECK(mapped("sorted = true\n" + kMessages, rows)
            .starts_with("1 node b\n1 send a m id=1 peer=b\n2 node dead\n2 send a m id=2 peer=dead\n3 receive"));
  CHECK(linesWith(mapped(kMessages, rows + "5,node,d,,\n"), " node ") == "5 node d\n");
  CHECK(linesWith(mapped(kMessages + "[[rule]]\nwhen = { what = 'gone' }\nevent = 'leave'\n[[rule]]\n", rows),
                  " node ") == "");
}

TEST_CASE("a peer that looks like a broadcast address is no node, unless it acts or the mapping says so") {
  for (const std::string peer : {"65535", "255", "10.0.0.255", "ff:ff"}) {
    const std::string rows = "1,send,a,1," + peer + "\n";
    CHECK(linesWith(mapped(kMessages, rows), "1 node ") == "");
    CHECK_CONTAINS(mapped(kMessages, rows), "the peer " + peer + " looks like a broadcast address");
    CHECK_CONTAINS(mapped("broadcast = []\n" + kMessages, rows), "1 node " + peer);
    CHECK_CONTAINS(mapped(kMessages, rows + "2,action," + peer + ",,\n"), "1 node " + peer);
  }
}

TEST_CASE("within an instant a receive follows its send, and what its node did next follows it") {
  const auto ordered = [](std::string_view rows) { return linesWith(mapped(kMessages, rows), " m id="); };
  CHECK(ordered("1,receive,b,1,\n1,send,b,2,\n1,action,a,0,\n1,send,a,1,\n") ==
        "1 action a m id=0\n1 send a m id=1\n1 receive b m id=1\n1 send b m id=2\n");
  CHECK(ordered("1,receive,a,2,\n1,receive,b,1,\n1,send,a,1,\n1,send,b,2,\n") ==
        "1 send a m id=1\n1 receive b m id=1\n1 send b m id=2\n1 receive a m id=2\n");
  CHECK(ordered("1,receive,a,1,a\n1,send,a,1,a\n") == "1 send a m id=1 peer=a\n1 receive a m id=1 peer=a\n");
  // This receive belongs to the send before it.
  CHECK(ordered("1,send,a,1,\n2,receive,b,1,\n2,send,a,1,\n") ==
        "1 send a m id=1\n2 receive b m id=1\n2 send a m id=1\n");
  CHECK(ordered("1,receive,b,1,\n1,send,a,1,c\n") == "1 receive b m id=1\n1 send a m id=1 peer=c\n");
}

TEST_CASE("a part of an event takes its conversion, or refuses it") {
  const auto timeOf = [](const std::string& conversion, const std::string& cell, const std::string& heading = "t") {
    const std::string said = mapped(kActions + "node = 'a'\ntime = { from = '{" + heading + "}', " + conversion + " }",
                                    heading + ",n\n" + cell + ",a\n");
    return said.substr(0, said.find(" action"));
  };
  CHECK(timeOf("scale = 0.01", "170000000012.3456789") == "1700000000.123456789");
  CHECK(timeOf("scale = 3.0517578125e-5", "32769") == "1.000030518");
  CHECK(timeOf("scale = 15", "-2.5e2", "t_ms") == "-3.75");
  CHECK(timeOf("scale = 0.5, as = 'hex'", "1e3") == "241.5");
  CHECK_CONTAINS(timeOf("scale = 2", "12:00:00"), "the time must be a number");
  CHECK(mapped(kActions + "time = '{t}'\nnode = { from = '{n}', as = 'hex' }\npeer = { from = '{p}', as = 'hex' }",
               "t,n,p\n1,1f,0x10\n1,10,ffff\n") == "1 action 31 m peer=16\n1 action 16 m\n");
  for (const char* part : {"peer = { from = '{n}', scale = 2 }", "id = { from = '{n}', split = ' ' }",
                           "label = { from = '{n}', as = 'hex' }", "x = { from = '{n}', as = 'boolean' }"}) {
    CHECK_CONTAINS(mapped(kTimed + part, "t,n\n1,1\n"), " does not apply to ");
  }
  CHECK_CONTAINS(mapped(kTimed + "fields.f = { from = '{n}', as = 'text', scale = 2 }", "t,n\n1,1\n"),
                 "m:6: scale multiplies a number");
}

TEST_CASE("a table without a header loses no leading row in silence") {
  CHECK(mapped(kMessages, "1,action,a\n2,action,a,7,\n") == "1 action a m\n2 action a m id=7\n");
  CHECK_CONTAINS(mapped(kMessages, "1,action,a,1,,more\n2,action,a,7,\n"), "trace:1: the row has 6 cells");
  CHECK(mapped(kMessages, "# remark\nRun,5\n2,action,a,7,\n") ==
        "2 action a m id=7\nwarning: trace: skipped line 2: not the 5 columns that the mapping names\n");
}

TEST_CASE("a number that marks a lost message gives no receive") {
  const auto withTime = [](const std::string& time, const std::string& rows) {
    return mapped(
        "format = 'csv'\nname = 'm'\n[[rule]]\nevent = 'send'\ntime = '{s}'\nnode = 'a'\n[[rule]]\nalso = true\n"
        "has = ['r']\nevent = 'receive'\nnode = 'b'\ntime = " +
            time,
        "s,r\n" + rows);
  };
  const std::string rows = "1,1.5\n2,-1\n3,0.0\n";
  CHECK(linesWith(withTime("{ from = '{r}', missing = [-1, 0] }", rows), "receive") == "1.5 receive b m\n");
  CHECK_CONTAINS(withTime("'{r}'", rows), "trace:3: the receive's time is before its send; if it marks a lost");
  CHECK_CONTAINS(withTime("'{r}'", "2,1.9\n"), "warning: trace: at line 2 the receive is before its send");
  CHECK_CONTAINS(mapped(kTimed, "t,n\n1,a\n-1,a\n"), "the -1 of line 3 was read as a time");
}

TEST_CASE("codes and lists are not taken for numbers in silence") {
  const auto cells = [](const std::string& rows) { return mapped(kTimed + "fields = ['h']", "t,h\n" + rows); };
  CHECK(cells("1,0e12\n2,12E4\n3,1e+3\n") == "1 action a m h=0e12\n2 action a m h=12E4\n3 action a m h=1000\n");
  CHECK_CONTAINS(cells("1.5,\"1,2\"\n2,\"3,100\"\n"), R"(trace:3: in h, the comma of "1,2" would be a decimal mark)");
  CHECK_CONTAINS(cells("1.5,\"1,2\"\n"), R"(warning: trace: in h, "1,2" was read as the number 1.2)");
  CHECK(cells("\"1,5\",\"1,2\"\n") == "1.5 action a m h=1.2\n");
}

TEST_CASE("JSON text sequences are read, and a number without quotes is one") {
  const auto record = [](const std::string& members) {
    return "\x1e{" + members + R"(,"name":"transport:packet_sent","data":{"header":{"packet_type":"handshake"}}})" +
           "\n";
  };
  CHECK(mapped("format = 'jsonl'\nevent = 'action'\nname = 'm'\nnode = 'a'\ntime = '{t}'\nfields = ['h']",
               record(R"("t":1,"h":"1e3")") + record(R"("t":2,"h":1e3)")) ==
        "1 action a m h=1e3\n2 action a m h=1000\n");
}

TEST_CASE("a log may pass midnight, New Year and a leap day") {
  const auto timesOf = [](const std::string& format, std::string_view lines) {
    return mapped("format = 'log'\nline = '(?P<t>.*)'\ntime = '{t}'\nevent = 'tick'\n" +
                      (format.empty() ? "" : "time_format = '" + format + "'"),
                  lines);
  };
  CHECK(timesOf("", "22:30:00\n00:00:01\n23:59:59\n00:00:02\n") ==
        "81000 tick\n86399 tick\n86401 tick\n86402 tick\n"
        "warning: trace: the time falls at line 2, which was taken to be past midnight\n");
  CHECK(timesOf("", "23:00:00\n25:00:00\n") == "82800 tick\n90000 tick\n");
  const std::string syslog = "%b %e %H:%M:%S";
  CHECK(timesOf(syslog, "Dec 31 23:59:59\nJan  1 00:00:01\n").starts_with("31535999 tick\n31536001 tick\n"));
  CHECK(timesOf(syslog, "Feb 28 23:59:59\nMar  1 00:00:00\n") == "5097599 tick\n5097600 tick\n");
  CHECK(timesOf(syslog, "Feb 29 23:59:59\nMar  1 00:00:00\n") == "5183999 tick\n5184000 tick\n");
  CHECK(timesOf("%Y-%j %H:%M", "1971-002 00:01\n") == "31622460 tick\n");
  CHECK(timesOf("%j %H:%M", "365 23:59\n001 00:01\n").starts_with("31535940 tick\n31536060 tick\n"));
  CHECK_CONTAINS(timesOf("%d %H:%M", "30 23:59\n01 00:01\n"), "trace:2: the time passes a month's end");
  CHECK_CONTAINS(mapped(kTimed, "t,n\n22:30:00,a\n00:00:01,a\n"), "trace:3: the time passes midnight");
}

}  // namespace
}  // namespace termos::testing
