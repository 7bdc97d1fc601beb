#include <array>
#include <random>

#include "reading.h"
#include "support/process.h"

namespace termos::testing {
namespace {

struct Sample {
  std::string format;
  std::string contents;
};

const std::array<Sample, 10> kSamples = {{
    {"fcd-xml", "<fcd-export>\n<timestep time='1'>\n<vehicle id='a' x='1' y='2'/>\n</timestep>\n</fcd-export>\n"},
    {"fcd-csv", "timestep_time;vehicle_id;vehicle_x;vehicle_y\n1.00;a;1.00;2.00\n2.00;b;1.00;2.00\n"},
    {"ns2-movement", "$node_(0) set X_ 1\n$ns_ at 1 \"$node_(0) setdest 5 0 2\"\n"},
    {"ns2-trace",
     "M 0.00000 1 (0.00, 0.00, 0.00), (9.00, 0.00), 2.00\n"
     "s 1.0 _1_ RTR  --- 0 AODV 48 [0 0 0 0] ------- [1:255 -1:255 30 0] [0x2 1 3 [5 0] [1 4]] (REQUEST)\n"},
    {"ns3-mobility", "now=+0ns node=0 pos=0:0:0 vel=1:0:0\nnow=+2s node=0 pos=2:0:0 vel=0:0:0\n"},
    {"bonnmotion", "0.0 1.5 1.5 2.0 3.5 1.5\n0.0 4.5 4.5\n"},
    {"one-movement", "0 2 0 9 0 9\n0 a 1 1\n2 a 3 1\n"},
    {"one-events", "1 CONN a b up\n2 CONN a b down\n"},
    {"contacts", "a b 1 2\nb c 2 3\n"},
    {"csv", "time,id,lat,lon\n2024-03-01T12:30:00Z,a,48.1,11.5\n2024-03-01T12:30:01Z,a,48.2,11.5\n"},
}};

TEST_CASE("each format is recognised by its content whether gzipped or saved on Windows") {
  for (const Sample& sample : kSamples) {
    CAPTURE(sample.format);
    const Reading named = readTrace(sample.contents, {.format = sample.format});
    CHECK(named.remarks == "");
    CHECK(named.events != "");
    CHECK(spelt(sample.contents) == named.events);
    CHECK(spelt(run({"gzip"}, sample.contents).out) == named.events);
    std::string saved = "\xef\xbb\xbf";
    for (const std::string& line : splitLines(sample.contents)) saved += line + "\r\n\r\n";
    CHECK(spelt(saved) == named.events);
  }
}

TEST_CASE("a file that is read as another format never passes in silence") {
  for (const Sample& sample : kSamples) {
    for (const Sample& other : kSamples) {
      // Both are tables of a time, an id, x and y.
      if (&sample == &other || (sample.format.ends_with("csv") && other.format.ends_with("csv"))) continue;
      const Reading reading = readTrace(sample.contents, {.format = other.format});
      CHECK_MESSAGE((reading.events.empty() || !reading.remarks.empty()), sample.format, " as ", other.format);
    }
  }
}

TEST_CASE("a file of no known kind says what it is") {
  CHECK_CONTAINS(spelt("Dear colleague\n"), "error: trace:1: not a trace in a known format");
  CHECK_CONTAINS(spelt("PK\3\4"), "this is a zip archive or a workbook");
  CHECK_CONTAINS(spelt("\xff\xfet"), "the file is UTF-16");
  CHECK_CONTAINS(spelt("a b 1 2\n", {.format = "kml"}), "error: --format kml: the formats are jsonl, mcap, pcap");
}

TEST_CASE("a sample with a byte changed or lost gives events or a plain error") {
  std::mt19937 random(1);
  std::size_t refused = 0;
  std::size_t read = 0;
  for (const Sample& sample : kSamples) {
    for (int i = 0; i < 100; ++i) {
      constexpr std::string_view kBytes = "0-.,;: \n\"[](x";
      std::string changed = sample.contents;
      changed.replace(random() % changed.size(), 1, kBytes.substr(random() % kBytes.size(), i % 2));
      CAPTURE(changed);
      const Reading reading = readTrace(changed);
      const std::string error = linesWith(reading.remarks, "error: ");
      CHECK((error.empty() || error.starts_with("error: trace:")));
      ++(error.empty() ? read : refused);
    }
  }
  CHECK(refused > 100);
  CHECK(read > 100);
}

}  // namespace
}  // namespace termos::testing
