#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>

#include "io/text.h"
#include "traces/formats.h"
#include "traces/line_source.h"
#include "traces/parsing/dates.h"
#include "traces/parsing/words.h"
#include "traces/positions/coordinates.h"

namespace termos {
namespace {

/// Without the prefix of its namespace.
std::string_view localNameOf(std::string_view name) { return name.substr(name.find(':') + 1); }

std::vector<pugi::xml_node> elementsIn(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    if (localNameOf(child.name()) == name) found.push_back(child);
  }
  return found;
}

std::string_view textOfElement(pugi::xml_node parent, std::string_view name) {
  const std::vector<pugi::xml_node> found = elementsIn(parent, name);
  return found.empty() ? "" : trimmed(found.front().text().get());
}

class GpxReader final : public StreamSource {
 public:
  GpxReader(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options)
      : StreamSource(std::move(input), options), symbols_(symbols), coordinates_(this->options()) {
    coordinates_.declareGeographic();
  }

 private:
  struct Point {
    Event event;  ///< Its position is in degrees.
    pugi::xml_node element;
  };

  void readBytes() override {
    text_ += input().bytes();
    input().consume(input().bytes().size());
  }

  void readEnd() override {
    readBytes();
    const pugi::xml_parse_result result = document_.load_buffer(text_.data(), text_.size());
    if (!result) fail(lineAt(result.offset), fmt::format("not valid XML, or cut short: {}", result.description()));
    const std::vector<pugi::xml_node> tracks = elementsIn(document_.document_element(), "trk");
    const std::vector<std::string> names = namesOf(tracks);
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      for (const pugi::xml_node segment : elementsIn(tracks[i], "trkseg")) {
        for (const pugi::xml_node point : elementsIn(segment, "trkpt")) at(point, [&] { readPoint(point, names[i]); });
      }
    }
    if (points_.empty()) {
      fail(0, timeless_ > 0 ? "its points have no times: it is a planned way, and no recorded one"
                            : "it has no track with points (<trkpt>); waypoints and routes are not read");
    }
    std::ranges::stable_sort(points_, {}, [](const Point& point) { return point.event.time; });
    for (Point& point : points_)
      at(point.element, [&] { point.event.position = coordinates_.toMetres(point.event.position); });
    if (timeless_ > 0)
      warn(fmt::format("skipped {} with no time, from line {} on", counted(timeless_, "point"), firstTimeless_));
    warn(coordinates_.warning().value_or(""));
  }

  /// An only track is named after the file. One of several has its own name, if no other has that too.
  std::vector<std::string> namesOf(const std::vector<pugi::xml_node>& tracks) const {
    const std::string stem = stemOf(input().isNamedFile() ? input().name() : "track");
    std::vector<std::string> given;
    for (const pugi::xml_node track : tracks) given.push_back(printable(textOfElement(track, "name")));
    std::vector<std::string> names = given;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (given[i].empty() || std::ranges::count(given, given[i]) > 1) names[i] = fmt::format("{}:{}", stem, i + 1);
    }
    return tracks.size() == 1 ? std::vector{stem} : names;
  }

  void readPoint(pugi::xml_node point, const std::string& track) {
    const std::string_view written = textOfElement(point, "time");
    if (written.empty()) {
      if (timeless_++ == 0) firstTimeless_ = lineAt(point.offset_debug());
      return;
    }
    const std::optional<Time> time = dates_.parse(written);
    if (!time || dates_.usedOrder()) refuseText("the time", written, "a date such as 2024-03-01T12:30:00Z");
    const std::string_view height = textOfElement(point, "ele");
    Event event{.time = *time, .kind = EventKind::Position, .node = symbols_.internNode(Value::text(track))};
    event.position = {numberOf("lon", trimmed(point.attribute("lon").value())),
                      numberOf("lat", trimmed(point.attribute("lat").value())),
                      isMissingCell(height) ? 0 : numberOf("ele", height)};
    fields_.clear();
    gatherNumbers(point, 0);
    event.fields = fields_;
    points_.push_back({copyOf(event, memory_), point});
  }

  /// GPX 1.0 has speed and course, and later devices put such things into extensions.
  void gatherNumbers(pugi::xml_node parent, int depth) {
    for (const pugi::xml_node child : parent.children()) {
      const std::string_view name = localNameOf(child.name());
      if (child.type() != pugi::node_element || isAmong(name, "time ele name cmt desc")) continue;
      const std::string_view text = trimmed(child.text().get());
      if (!isNumber(text)) {
        if (depth < 3) gatherNumbers(child, depth + 1);
        continue;
      }
      const NameId id = symbols_.internName(printable(name));
      if (std::ranges::count(fields_, id, &Field::name) == 0) fields_.push_back({id, attributeOf(name, text)});
    }
  }

  template <typename Work>
  void at(pugi::xml_node element, const Work& work) const {
    try {
      work();
    } catch (const Error& error) {
      fail(lineAt(element.offset_debug()), error.what());
    }
  }

  std::size_t lineAt(std::ptrdiff_t offset) const {
    return 1 + static_cast<std::size_t>(
                   std::ranges::count(std::string_view(text_).substr(0, static_cast<std::size_t>(offset)), '\n'));
  }

  bool addKept() override {
    if (added_ == points_.size()) return false;
    add(copyOf(points_[added_++].event, arena()));
    return true;
  }

  std::optional<double> shareAdded() const override {
    return static_cast<double>(added_) / static_cast<double>(points_.size());
  }

  Symbols& symbols_;
  Coordinates coordinates_;
  DateParser dates_{DateOrder::DayFirst};
  std::string text_;
  pugi::xml_document document_;
  std::vector<Field> fields_;
  Arena memory_;
  std::vector<Point> points_;
  std::size_t added_ = 0;
  std::size_t timeless_ = 0;
  std::size_t firstTimeless_ = 0;
};

}  // namespace

bool looksLikeGpx(std::string_view head, const TraceOptions& options) {
  return looksLikeXml(head, options) && localNameOf(xmlRootOf(head)) == "gpx";
}

std::unique_ptr<EventSource> readGpx(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options) {
  return std::make_unique<GpxReader>(std::move(input), symbols, options);
}

}  // namespace termos
