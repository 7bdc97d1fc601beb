#include <fmt/core.h>

#include "reading.h"

namespace termos::testing {
namespace {

/// "START-END" of each link, and then the remarks.
std::string spans(std::string_view list, const TraceOptions& options = {}) {
  const Reading reading = readTrace(list, options);
  std::string text;
  for (const std::string& line : splitLines(linesWith(reading.events, "link "))) {
    text += (contains(line, "unlink") ? "-" : text.empty() ? "" : " ") + line.substr(0, line.find(' '));
  }
  return text + reading.remarks;
}

TEST_CASE("contacts take their unit from headings, --time-unit and the size of an epoch time") {
  for (const std::string_view list : {
           "source,target,start_ms,end_ms\na,b,1000,2000\n",
           "source,target,Start (ms),end\na,b,1000,2000\n",
           "source,target,start,endMillis\na,b,1000,2000\n",
           "source,target,start [\u00b5s],end in seconds\na,b,1000000,2\n",
           "# Format: a;b;start_ms;end_ms\n1;2;1000;2000\n",
           "# here there begin_ms end_ms\n1 2 1000 2000\n",
       }) {
    CHECK_MESSAGE(spans(list) == "1-2", list);
  }
  CHECK(spans("a b 1000 2000\n", {.timeUnit = "ms"}) == "1-2");
  CHECK(spans("1000 CONN 1 2 up\n2000 CONN 1 2 down\n", {.timeUnit = "ms"}) == "1-2");
  CHECK(spans("1700000000000 CONN 1 2 up\n1700000060000 CONN 1 2 down\n") == "1700000000-1700000060");
  CHECK(spans("10,5 CONN 1 2 up\n20,5 CONN 1 2 down\n") == "10.5-20.5");
  CHECK_CONTAINS(spans("1 CONN 1 2 up\n\nsoon CONN 1 2 down\n"), "error: trace:3: the time must be");
  CHECK_CONTAINS(spans("# Times are in milliseconds\n1 2 1000 2000\n"), "pass --time-unit milliseconds");
  CHECK(spans("# Times are in milliseconds\n1 2 1000 2000\n", {.timeUnit = "milliseconds"}) == "1-2");
  CHECK(spans("2 a b\n", {.step = 20, .timeUnit = "min"}) == "120-140");
  CHECK(spans("0 1 1700000000000 1700000060000\n") == "1700000000-1700000060");
  CHECK(spans("0 1 1700000000000 1700000060000\n", {.timeUnit = "ms"}) == "1700000000-1700000060");
  CHECK(spans("1700000000000000 0 1\n", {.step = 20}) == "1700000000-1700000020");
}

TEST_CASE("contacts take dates and times of day, with a header or without") {
  for (const std::string_view list : {
           "from,to,start,end\na,b,2024-03-01T12:30:00Z,2024-03-01T12:31:00Z\n",
           "from;to;date;start;end\na;b;01.03.2024;12:30;12:31\n",
           "a,b,2024-03-01 12:30:00,2024-03-01 12:31:00\n",
           "a b 2024-03-01 12:30:00 2024-03-01 12:31:00\n",
           "a\tb\t2024-03-01 12:30:00 PM\t2024-03-01 12:31:00 PM\n",
           "2024-03-01T12:30:00Z a b\n",
           "a b 2024-03-01T12:30:00Z\n",
           "date time a b\n2024-03-01 12:30:00 1 2\n",
           "datetime,a,b,duration\n2024-03-01 12:30:00,1,2,00:01:00\n",
       }) {
    CHECK_MESSAGE(spans(list, {.step = 60}) == "1709296200-1709296260", list);
  }
  CHECK(spans("a b 12:30:00 12:31:00\n") == "45000-45060");
  constexpr std::string_view kOpenOrder = "a,b,start,end\n1,2,01/03/2024,02/03/2024\n";
  CHECK_CONTAINS(spans(kOpenOrder), "error: trace:2: \"01/03/2024\" may have the day or the month first");
  CHECK(spans(kOpenOrder, {.dateOrder = "dmy"}) == "1709251200-1709337600");
  CHECK(spans("a,b,start,end\n1,2,01/03/2024,13/03/2024\n") == "1709251200-1710288000");
  CHECK_CONTAINS(spans("a,b,start,end\n1,2,45356.5208333333,45356.5209490741\n"), "--time-unit d");
  CHECK_CONTAINS(spans("a,b,start,end\n1,2,1,2\n1,2,3,soon\n"), "error: trace:3: the time must be");
}

TEST_CASE("a point among a contact list's decimal commas groups thousands, in whichever row") {
  CHECK(spans("a;b;start;end\n1;2;10,5;20,5\n2;3;1.200;1.500,25\n") == "10.5-20.5 1200-1500.25");
  CHECK(spans("2;3;900;1.200\n1;2;10,5;20,5\n") == "10.5-20.5 900-1200");
  CHECK(spans("a;b;start;end\n2;3;1.200;1.500\n", {.decimal = "comma"}) == "1200-1500");
  CHECK(spans("2 3 1.200 1.500\n") == "1.2-1.5");
  CHECK_CONTAINS(spans("a;b;start;end\n1;2;10;20\n2;3;1.200;1.500\n"), "if it groups thousands, pass --decimal comma");
}

TEST_CASE("a column of up and down switches links, however it is spelt") {
  using Words = std::pair<std::string_view, std::string_view>;
  for (const auto& [up, down] :
       {Words{"up", "down"}, Words{"ON", "OFF"}, Words{"Connected", "Disconnected"}, Words{"LINK_UP", "LINK_DOWN"},
        Words{"contact start", "contact end"}, Words{"+", "-"}, Words{"link", "unlink"}, Words{"1", "0"},
        Words{"TRUE", "FALSE"}, Words{"U", "D"}, Words{"in", "out"}, Words{"created", "destroyed"}}) {
    CHECK_MESSAGE(spans(fmt::format("time,a,b,state\n10,1,2,{}\n50,2,1,{}\n", up, down)) == "10-50", up);
  }
  CHECK(spans("10 1 2 up\n50 1 2 down\n") == "10-50");
  CHECK(spans("10 up 1 2\n50 down 1 2\n") == "10-50");
  CHECK(spans("10 1 2 1\n50 1 2 0\n", {.columns = "t=1,a=2,b=3,state=4"}) == "10-50");
  CHECK(
      spans("1 2 10 up\n1 2 50 down\n", {.columns = "a=1,b=2,t=3"}).starts_with("10-50warning: trace: took column 4"));
  CHECK(spans("t,a,b,what\n10,1,2,up\n50,1,2,down\n").starts_with("10-50warning: trace: took column \"what\""));
  CHECK(spans("t,a,b,type\n10,1,2,1\n50,2,1,0\n").starts_with("10-50warning: trace: took column \"type\""));
  CHECK(spans("t,a,b,type\n10,1,2,1\n50,1,2,1\n90,1,2,0\n", {.step = 40}) == "10-130");
  CHECK_CONTAINS(spans("t,a,b,Zustand\n10,1,2,an\n50,1,2,aus\n"), "and column \"Zustand\" ignored");
  CHECK(spans("t,a,b,state\n10,1,2,up\n50,1,2,down\n", {.step = 40, .columns = "state="}) == "10-90");
  CHECK_CONTAINS(spans("t,a,b,state\n10,1,2,up\n50,1,2,weak\n"), "error: trace:3: the state must be up or down");
  CHECK_CONTAINS(spans("t,a,b,state\n10,1,2,auf\n50,1,2,ab\n"), "and column \"state\" ignored");
  CHECK_CONTAINS(spans("t,a,b,state\n10,1,2,up\n50,1,2,up\n"), "no link ever goes down");
  CHECK(spans("a,b,start,end,state\n1,2,0,5,up\n1,2,5,9,down\n") ==
        "0-5warning: trace: skipped line 3: its state is down\n");
}

TEST_CASE("a duration ends a contact") {
  for (const std::string_view list : {
           "source,target,start,duration\na,b,1000,20\n",
           "time,i,j,Duration (ms)\n1000,a,b,20000\n",
           "source,target,start_ms,duration\na,b,1000000,20000\n",
           "source,target,start_ms,duration_s\na,b,1000000,20\n",
           "source,target,start,length\na,b,1000,20\n",
           "source,target,up_time,down_time\na,b,1000,1020\n",
           "source,target,start,end,duration\na,b,1000,1020,20\n",
       }) {
    CHECK_MESSAGE(spans(list) == "1000-1020", list);
  }
  CHECK(spans("a b 1000 20\n", {.columns = "a=1,b=2,start=3,duration=4"}) == "1000-1020");
  CHECK(spans("when,p,q,duration\n1000,a,b,20\n", {.columns = "t=when,a=p,b=q"}) == "1000-1020");
  CHECK_CONTAINS(spans("a b 1000 20\n"), "--columns");
  CHECK_CONTAINS(spans("a,b,start,duration\n1,2,5,-1\n"), "error: trace:2: the duration must be 0 or more");
  CHECK_CONTAINS(spans("a,b,start,duration\n1,2,1700000000000,20\n"), "the durations were read in steps of 1ms");
  CHECK_CONTAINS(spans("a,b,start,end,duration_s\n1,2,1000,21000,20\n"), "but its duration is 20s");
  CHECK_CONTAINS(spans("a,b,t,length\n1,2,1000,20\n"), "column \"length\" ignored");
}

TEST_CASE("a table of messages gives no links unless it is mapped") {
  constexpr std::string_view kCommented = "# Format: msg;sender;created;kind;dst\n1;7;5000;B;8\n2;7;5100;B;8\n";
  CHECK(
      spans(kCommented)
          .starts_with(
              R"(error: trace:1: its comment names the columns "msg", "sender", "created", "kind", "dst", which are not)"));
  CHECK(spans(kCommented, {.step = 100, .columns = "a=sender,b=dst,t=created"}) == "5000-5200");
  for (const std::string& table : {
           std::string(kCommented),
           std::string("% packet src sent\n1 7 5000\n"),
           std::string("time,src,dst,msg_id\n1,7,8,5\n"),
           std::string("time,sender,receiver,size\n1,7,8,500\n"),
           std::string("1.5 7 8 send\n1.6 8 7 recv\n"),
       }) {
    CHECK_MESSAGE(spans(table).starts_with("error: "), table);
    CHECK_CONTAINS(spans(table), "this is a table of messages: say with --map");
  }
}

TEST_CASE("a guess at the columns is not silent where comments or values speak against it") {
  const TraceOptions step{.step = 1};
  CHECK_CONTAINS(spans("# src dst weight\n1 2 5\n", step), "error: trace:1: its comment names the columns");
  CHECK_CONTAINS(spans("# time x y\n1 2 5\n", {.format = "contacts", .step = 1}), "warning: trace: its comment names");
  CHECK_CONTAINS(spans("# wer;wen;wann\n1;2;5\n", step), "warning: trace: its comment names the columns \"wer\"");
  CHECK_CONTAINS(spans("1700000000 1 2 20\n"), "error: trace:1: the first column looks like a time");
  CHECK_CONTAINS(spans("1;7;5000;B\n2;7;5100;B\n3;8;5300;U\n4;9;5900;B\n", step), "the two hold different things");
  CHECK_CONTAINS(spans("% sym unweighted\n1 2 1 1246262420\n"), "pass --columns a=1,b=2,t=4");
  CHECK_CONTAINS(spans("# sender receiver latency_ms bytes\n1 2 15 100\n"), "error: trace:1: its comment names the");
  CHECK_CONTAINS(spans("# time node destination next_hop\n1 2 3 10\n", step), "column \"next_hop\" ignored");
  CHECK_CONTAINS(spans("1 7 5000\n2 7 5100\n3 8 5300\n", step), "the two hold different things");
  CHECK_CONTAINS(spans("10 conn 1 2 up\n"), "the two hold different things");
  CHECK(spans("12.5 node3 has sent\n13.5 node4 got it twice\n").starts_with("error: "));
  CHECK(spans("# A contact list\n1 2 3\n", step) == "1-2");
}

TEST_CASE("a spreadsheet's error is no comment and no node") {
  CHECK_CONTAINS(spans("t,a,b\n1,a,b\n#DIV/0!,a,c\n"), "error: trace:3: the time must be");
  CHECK_CONTAINS(spans("a b 1 2\n#N/A b 3 4\n"), "error: trace:2: a node is #N/A, a spreadsheet's error");
  CHECK_CONTAINS(spans("a b 1 2\n#REF!\n"), "error: trace:2: a line must be a contact");
  CHECK_CONTAINS(spelt("id,t,x,y\n#N/A,1,2,3\n"), "error: trace:2: the id is #N/A");
  CHECK(spans("a,b,start,end\n#7,#8,1,2\n") == "1-2");
  CHECK(spans("a b 1 2\n#a b 3 4\n#a remark of four\n") ==
        "1-2warning: trace: skipped line 2: a comment, though it has the cells of a contact\n");
}

TEST_CASE("a total under contacts is no contact") {
  for (const std::string_view total : {"Total,,30,60", "Total,2,30,60", "Sum", "Max,,20,40"}) {
    CHECK(spans(fmt::format("a,b,start,end\nx,y,10,15\nx,Max,20,40\n{}\n", total)) ==
          "10-15 20-40warning: trace: skipped line 4: a total, an average or the like\n");
  }
  CHECK(spans("x y 10 15\nTotal 5\n").starts_with("10-15warning: trace: skipped line 2"));
}

TEST_CASE("the ONE knows a host by its number") {
  const Reading reading = readTrace("1 CONN p0 c1 up\n5 CONN 0 c1 down\n");
  CHECK(reading.events == "1 node 0\n1 node c1\n1 link 0 peer=c1\n5 unlink 0 peer=c1\n");
  CHECK_CONTAINS(reading.remarks, "such as p0 and 0, are one host");
  CHECK(spelt("1 CONN p0 c1 up\n") == "1 node c1\n1 node p0\n1 link c1 peer=p0\n");
  CHECK(spans("1 CONN p1 c1 up\n5 CONN p1 c1 down\n").starts_with("1-5warning: trace: p1 and c1 meet in line 1"));
}

}  // namespace
}  // namespace termos::testing
