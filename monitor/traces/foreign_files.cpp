#include "traces/foreign_files.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "io/text.h"
#include "traces/line_source.h"
#include "traces/parsing/columns.h"
#include "traces/parsing/words.h"

namespace termos {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kWriteEvents =
    "say with --map FILE.toml where its time, node and message stand, as docs/mappings.md shows";
constexpr std::string_view kPassCapture = "pass the capture itself";
constexpr std::string_view kWriteTable = "save its positions as CSV, with columns for id, time, lon and lat";
constexpr std::string_view kSaveAsCsv = "save the table as CSV";
constexpr std::string_view kUnpack = "unpack it, and pass the trace inside";
constexpr std::string_view kUseFcd = "run SUMO with --fcd-output instead";
constexpr std::string_view kUseNs3Helper =
    "attach termos's ns-3 helper to the simulation, or pass the captures of EnablePcapAll for its packets and the file "
    "of "
    "MobilityHelper::EnableAscii for positions";

struct ForeignKind {
  std::string_view sign;
  std::string_view what;
  std::string_view advice;

  std::string explanation() const { return fmt::format("this is {}; {}", what, advice); }
};

constexpr std::string_view kCapture = "a packet capture";
constexpr std::string_view kReadCapture =
    R"(read it with no --format, and with no mapping but one of format = "tshark")";

/// Binary files, known by their first bytes.
constexpr std::array kBinaryKinds = {
    ForeignKind{"PK\3\4", "a zip archive or a workbook", "unpack it, or save it as CSV"},
    ForeignKind{"\xd0\xcf\x11\xe0", "an Excel workbook or another Office file", kSaveAsCsv},
    ForeignKind{"PAR1", "a Parquet file",
                "save the table as CSV, as pandas.read_parquet(FILE).to_csv(OUT) does; SUMO writes CSV if the name of "
                "its output ends in .csv"},
    ForeignKind{"ARROW1", "an Arrow or Feather file", kSaveAsCsv},
    ForeignKind{"\x89HDF", "an HDF5 file", kSaveAsCsv},
    ForeignKind{"MATLAB ", "a MATLAB file", kSaveAsCsv},
    ForeignKind{"\x93NUMPY", "a NumPy array", kSaveAsCsv},
    ForeignKind{"\x80\x04\x95", "a Python pickle", kSaveAsCsv},
    ForeignKind{"\x80\x05\x95", "a Python pickle", kSaveAsCsv},
    ForeignKind{"SQLite format 3", "an SQLite database", "export the table with sqlite3 -csv -header"},
    ForeignKind{"\xd4\xc3\xb2\xa1", kCapture, kReadCapture},
    ForeignKind{"\xa1\xb2\xc3\xd4", kCapture, kReadCapture},
    ForeignKind{"\x4d\x3c\xb2\xa1", kCapture, kReadCapture},
    ForeignKind{"\xa1\xb2\x3c\x4d", kCapture, kReadCapture},
    ForeignKind{"\n\r\r\n", kCapture, kReadCapture},
    ForeignKind{"#ROSBAG V", "a ROS bag", "export the topic of the positions as CSV"},
    ForeignKind{"ULog\x01", "a PX4 flight log", "export the topic of the positions as CSV"},
    ForeignKind{"\x28\xb5\x2f\xfd", "compressed with zstd", "pipe it through zstdcat, and read - in its place"},
    ForeignKind{"\xfd\x37zXZ", "compressed with xz", "pipe it through xzcat, and read - in its place"},
    ForeignKind{"BZh", "compressed with bzip2", "pipe it through bzcat, and read - in its place"},
    ForeignKind{"\x04\x22\x4d\x18", "compressed with lz4", "pipe it through lz4cat, and read - in its place"},
    ForeignKind{"\x1f\x8b", "gzipped twice", "pipe it through zcat, and read - in its place"},
    ForeignKind{"7z\xbc\xaf", "a 7-Zip archive", kUnpack},
    ForeignKind{"Rar!", "a RAR archive", kUnpack},
    ForeignKind{"%PDF-", "a PDF document", "pass the data that it was made from"},
    ForeignKind{"\x89PNG", "a picture", "pass the data that it was made from"},
    ForeignKind{"\xff\xd8\xff", "a picture", "pass the data that it was made from"},
    ForeignKind{"\177ELF", "a program", "to check it as it runs, use termos watch SCENARIOS -- PROGRAM"},
};

/// Text files, known by a regular expression that some line begins with. The more particular come first.
constexpr std::array kTextKinds = {
    ForeignKind{R"([-+dtr] [-+.e\d]+ (/NodeList/|ns3::))", "an ASCII packet trace of ns-3, which termos does not read",
                kUseNs3Helper},
    ForeignKind{R"(\+[.e+\d]+[mun]?s +-?\d+ )", "the NS_LOG output of ns-3", kWriteEvents},
    ForeignKind{R"(At time \+?[\d.]+s (client|server|on-off|packet sink) )", "the NS_LOG output of ns-3", kWriteEvents},
    ForeignKind{R"([-+nVlhr] -t (\*|[\d.]+) -[sv] )", "ns-2's file for nam", "pass the file of $ns trace-all instead"},
    ForeignKind{R"(\*\* Event #\d+ )", "the log of OMNeT++", kWriteEvents},
    ForeignKind{R"(\d+ +[\d.]+ +\S+ +(\xe2\x86\x92|->) +\S+ )", "the output of tshark", kPassCapture},
    ForeignKind{R"([\d:.]+\s+ID:\d+\s|\d+[: ]\d+[: ](Rime started|\[INFO: Main))", "a log of Cooja's motes",
                "read it with --map cooja"},
    ForeignKind{R"(\$G[A-Z](GGA|RMC|GLL|GSV),)", "the NMEA output of a GPS receiver", kWriteTable},
    ForeignKind{R"(![AB][A-Z]VD[MO],)", "the NMEA output of an AIS receiver", kWriteTable},
    ForeignKind{R"(run \S+-\d+-\d{8}-\d\d:)", "a result file of OMNeT++",
                "save the positions as CSV, with columns for id, time, x and y"},
    ForeignKind{R"([\d:.]+ (IP6?|ARP,) \S+ )", "the output of tcpdump",
                "pass the capture itself, which tcpdump -w writes"},
    ForeignKind{R"(scenario \w+.*\{)", "a file of scenarios", "give it as an argument, and a trace after --trace"},
    ForeignKind{R"(version https://git-lfs)", "a pointer of Git LFS", "fetch the file itself with git lfs pull"},
    ForeignKind{R"(\[[^\]]*\] *\S)"
                R"(|[A-Z][a-z]{2} +\d+ \d\d:\d\d:\d\d )"
                R"(|[IWEF]\d{4} \d\d:|\d\d-\d\d \d\d:\d\d:\S+ +\d+ +\d+ [VDIWE] |\S+ \S+ \S+ \[\d\d/\w{3}/\d{4}:)"
                R"(|.*\b(level|msg)=\S|\d{7}[\d.]*[:;][\w-]+[:;][[:alpha:]]+ \S)"
                R"(|(.{0,40}[\s\[|])?(TRACE|DEBUG|INFO|WARN|WARNING|ERROR)[\s\]:|])"
                R"(|(\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d\S* +[^\s,;]+ +[[:alpha:]]+ )",
                "a text log", kWriteEvents},
};

/// XML files, known by their root elements, which are listed between spaces.
constexpr std::array kXmlKinds = {
    ForeignKind{"netstate sumo-netstate", "SUMO's netstate dump, which has no x and y", kUseFcd},
    ForeignKind{"tripinfos summary emission-export full-export queue-export meandata detector collisions SSMLog "
                "lanechanges stops statistics trajectories",
                "another output of SUMO than its FCD", kUseFcd},
    ForeignKind{"net routes additional configuration sumoConfiguration", "an input of SUMO",
                "run SUMO on it with --fcd-output, and pass that file"},
    ForeignKind{"anim", "ns-3's file for NetAnim", kUseNs3Helper},
    ForeignKind{"FlowMonitor", "the statistics of ns-3's FlowMonitor", kUseNs3Helper},
    ForeignKind{"kml TrainingCenterDatabase", "a GPS track that termos does not read", kWriteTable},
    ForeignKind{"xmi:XMI uml:Model XMI", "a UML model", "termos import makes scenarios of it"},
    ForeignKind{"Workbook office:document", "a workbook", kSaveAsCsv},
    ForeignKind{"html HTML", "a web page", "if it came from a download, fetch the raw file"},
};

/// Text may have a stray control character, and a crash may leave a run of NULs at its end.
bool isBinary(std::string_view head) {
  constexpr std::size_t kLookedAt = 512;
  const std::string_view start = head.substr(0, head.find_last_not_of('\0') + 1).substr(0, kLookedAt);
  const auto controls = std::ranges::count_if(start, [](char c) {
    return static_cast<unsigned char>(c) < ' ' && "\t\n\v\f\r\x1a\x1b"sv.find(c) == std::string_view::npos;
  });
  return (start.empty() && !head.empty()) || controls * 32 > std::ssize(start);
}

}  // namespace

std::optional<std::string> explainBinary(std::string_view head) {
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff")) return "the file is UTF-16; save it as UTF-8";
  const bool binary = isBinary(head);
  for (const ForeignKind& kind : kBinaryKinds) {
    // A table's first heading may begin with the letters of a signature.
    const bool couldBeText = std::ranges::all_of(kind.sign, absl::ascii_isascii) && kind.sign != "%PDF-";
    if (head.starts_with(kind.sign) && (binary || !couldBeText)) return kind.explanation();
  }
  if (!binary) return std::nullopt;
  constexpr std::size_t kTarSign = 257;
  if (head.size() > kTarSign && head.substr(kTarSign).starts_with("ustar")) {
    return ForeignKind{"", "a tar archive", kUnpack}.explanation();
  }
  return "this is a binary file of an unknown kind; termos reads text in UTF-8, gzipped or not, and its own recordings";
}

std::optional<std::string> explainOtherText(std::string_view head) {
  const Texts lines = firstLines(head);
  for (const ForeignKind& kind : kTextKinds) {
    const RE2 sign(std::string(kind.sign), RE2::Latin1);
    const auto fitting = std::ranges::count_if(lines, [&](std::string_view line) {
      re2::StringPiece rest(trimmed(line).data(), trimmed(line).size());
      return RE2::Consume(&rest, sign);
    });
    // A table's title or one of its cells may look like a line of any log.
    const auto filled = std::ranges::count_if(lines, [](std::string_view line) { return !trimmed(line).empty(); });
    if (&kind == &kTextKinds.back() ? 2 * fitting > filled : fitting > 0) return kind.explanation();
  }
  return std::nullopt;
}

std::string adviceForLogs() { return fmt::format("if it is a log, {}", kWriteEvents); }

bool namesMessages(std::string_view heading) {
  return std::ranges::any_of(parseHeading(heading).words, [](const std::string& word) {
    return isAmong(word, "msg msgid message messageid packet packetid pkt pktid payload protocol");
  });
}

std::string explainMessageTable() {
  return fmt::format(
      "this is a table of messages: {}; or, if each row shows that two nodes are in contact, "
      "map it with --columns a=…,b=…,t=…",
      kWriteEvents);
}

std::string explainXml(std::string_view root) {
  for (const ForeignKind& kind : kXmlKinds) {
    if (!isAmong(root, kind.sign)) continue;
    return fmt::format("this is {} (<{}>); {}", kind.what, root, kind.advice);
  }
  return fmt::format("not a trace in a known format: this XML is <{}>, and SUMO's FCD would be <fcd-export>",
                     shortened(root, 40));
}

}  // namespace termos
