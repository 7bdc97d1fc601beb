#include <utility>

#include "reading.h"
#include "support/process.h"

namespace termos::testing {
namespace {

using namespace std::string_literals;
using Explanations = std::initializer_list<std::pair<std::string, std::string>>;

void checkExplanations(Explanations explanations, const TraceOptions& options = {}) {
  for (const auto& [contents, explanation] : explanations) {
    const std::string said = spelt(contents, options);
    CHECK_MESSAGE(said.starts_with("error: trace"), said);
    CHECK_CONTAINS(said, explanation);
    CHECK_MESSAGE(!contains(said, "--columns"), said);
    CHECK_MESSAGE(!contains(said, "\\u00"), said);
  }
}

TEST_CASE("a binary file is named and its bytes are not printed, whatever format is asked for") {
  for (const char* format : {"", "csv", "jsonl"}) {
    checkExplanations(
        {
            {"PAR1\x15\x04\x15\x10\0\0"s, "this is a Parquet file; save the table as CSV"},
            {"\n\r\r\n\x1c\0\0\0"s, "a packet capture"},
            {"SQLite format 3\0\x10\0"s, "sqlite3 -csv"},
            {run({"zstd"}, "a b 1 2\n").out, "pipe it through zstdcat"},
            {run({"gzip"}, run({"gzip"}, "a b 1 2\n").out).out, "gzipped twice"},
            {"a.csv" + std::string(252, '\0') + "ustar", "a tar archive"},
            {"{\1\2\3\0\xfe,\4,\5\n"s, "a binary file of an unknown kind"},
            {std::string(100, '\0'), "a binary file of an unknown kind"},
        },
        {.format = format});
  }
  CHECK(spelt("PAR1,t,x,y\n5,0,1,2\n") == "0 position trace 1 2 PAR1=5\n");
}

TEST_CASE("a log is called a log, and is not taken for contacts or JSON") {
  checkExplanations({
      {"t 0.5 /NodeList/0/DeviceList/0/$ns3::WifiNetDevice/Phy/State/Tx ns3::WifiMacHeader (DATA ToDS=0, FromDS=0, "
       "Retry=0)\n",
       "an ASCII packet trace of ns-3, which termos does not read; attach termos's ns-3 helper"},
      {"+ 2 /NodeList/0/DeviceList/0/$ns3::PointToPointNetDevice/TxQueue/Enqueue ns3::PppHeader\n", "of ns-3"},
      {"+1.000000000s 3 AodvRoutingProtocol:SendRequest()\n", "NS_LOG"},
      {"00:01.100\tID:2\tsent 1\n", "Cooja's motes; read it with --map cooja"},
      {"1100\tID:2\tHello world\n1150\tID:1\tHello you\n", "Cooja"},
      {"[2024-01-02 10:00:00,100] INFO node 3 sent 1\n", "a text log"},
      {"[   12.5] wlan0: associated\n", "a text log"},
      {"2024-01-02 10:00:00,100 - radio - INFO - sent 1, to 4, twice\n", "a text log"},
      {"12.5 INFO started\n13.5 WARN stopped\n", "a text log"},
      {"Jan  2 10:00:00 host babeld[7]: up\n", "a text log"},
      {"time=2024-01-02T10:00:00Z level=info msg=sent\n", "a text log"},
      {"I0102 10:00:00.100000  1234 main.cc:12] sent 1\n", "a text log"},
      {"01-02 10:00:00.100  1234  1234 I app: sent 1\n", "a text log"},
      {"127.0.0.1 - - [02/Jan/2024:10:00:00 +0000] \"GET / HTTP/1.1\" 200 12\n", "a text log"},
      {"1700000000.123;m3-12;sent 1\n", "a text log"},
      {"At time +2s client sent 1024 bytes to 10.1.1.2 port 9\n", "NS_LOG"},
      {"n -t * -s 0 -x 10 -y 20 -Z 0 -z 30 -v circle\n", "ns-2's file for nam"},
      {"** Event #1  t=0  Net.host[0].app\n", "OMNeT++"},
      {"    1   0.000000     10.0.0.1 \u2192 10.0.0.2     UDP 60\n", "tshark"},
      {"$GPGGA,123519,4807.038,N,01131.000,E,1,08,0.9,545.4,M,46.9,M,,*47\n", "NMEA"},
      {"scenario reply {\n  roles a, b\n}\n", "a file of scenarios"},
  });
  CHECK_CONTAINS(spelt("1.5 node3 sent 1\n1.6 node4 got 1\n"), "if it is a log, say with --map");
  CHECK(spelt("\x80\x90\xa0\xff\xfd") == "error: trace: not a trace in a known format, and not text in UTF-8\n");
  CHECK_CONTAINS(spelt("[\n {\"t\": 1}\n]\n"), "jq -c");
  CHECK(spelt("t\tlevel\tx\ty\n0\tINFO\t1\t2\n") == "0 position trace 1 2 level=INFO\n");
}

TEST_CASE("other XML is named by its root") {
  checkExplanations({
      {"<kml/>", "a GPS track"},
      {"<anim ver='netanim-3.108'/>", "NetAnim"},
      {"<routes/>", "run SUMO on it with --fcd-output"},
      {"<uml:Model/>", "termos import"},
  });
}

TEST_CASE("XML is refused as soon as its tags are nested too deep") {
  std::string xml = "<fcd-export>\n";
  for (int i = 0; i < 1000; ++i) xml += "<a>\n";
  CHECK_CONTAINS(spelt(xml), "error: trace:33: tags are nested more than 32 deep");
}

}  // namespace
}  // namespace termos::testing
