// SUMO's programming interfaces know nothing of containers: only its FCD output shows them. So a simulation that has
// some is told to print its FCD, which is caught on its way to standard output and read after each step. That slows
// SUMO down, so other simulations are left alone.

#include "containers.h"

#include <libsumo/Simulation.h>
#include <zlib.h>

#include <array>
#include <iostream>
#include <sstream>

#include "warn.h"

namespace termos {
namespace {

bool mentionsContainers(const std::string& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);  // reads plain files too
  constexpr std::size_t kLongestTag = 16;
  std::string text;
  std::array<char, 1 << 16> piece{};
  for (int size = 0; file && (size = gzread(file.get(), piece.data(), piece.size())) > 0;) {
    text.erase(0, text.size() - std::min(text.size(), kLongestTag)).append(piece.data(), size);
    for (auto at = text.find("<container"); at != std::string::npos; at = text.find("<container", at + 1)) {
      const std::string_view rest = std::string_view(text).substr(at + std::string_view("<container").size());
      if (!rest.empty() && rest.front() != 'S') return true;  // <container or <containerFlow, but not <containerStop
    }
  }
  return false;
}

bool loadedContainers() {
  std::istringstream paths(libsumo::Simulation::getOption("route-files") + "," +
                           libsumo::Simulation::getOption("additional-files"));
  for (std::string path; std::getline(paths, path, ',');) {
    if (mentionsContainers(path)) return true;
  }
  return false;
}

/// Calls `action`, and gives the elements of FCD that it prints, which SUMO writes one to a line. The rest goes on to
/// standard output.
template <typename Action>
std::vector<std::string> catchFcd(const Action& action) {
  std::stringstream caught;
  {
    const auto restore = [](std::streambuf* buffer) { std::cout.rdbuf(buffer); };
    const std::unique_ptr<std::streambuf, decltype(restore)> original(std::cout.rdbuf(caught.rdbuf()), restore);
    action();
  }
  std::vector<std::string> elements;
  bool inComment = false;  // the header's, which lists SUMO's options
  for (std::string line; std::getline(caught, line);) {
    const std::size_t start = line.find_first_not_of(' ');
    inComment = inComment || line.rfind("<!--", 0) == 0;
    if (inComment || start == std::string::npos) {
      inComment = inComment && line.find("-->") == std::string::npos;
    } else if (line[start] == '<') {
      elements.push_back(line.substr(start));
    } else {
      std::cout << line << '\n';
    }
  }
  return elements;
}

/// SUMO's ids hold no character that XML would escape.
std::string attributeIn(const std::string& element, const std::string& name) {
  const std::string opening = " " + name + "=\"";
  const std::size_t found = element.find(opening);
  if (found == std::string::npos) return "";
  const std::size_t start = found + opening.size();
  return element.substr(start, element.find('"', start) - start);
}

Traveller toContainer(const std::string& element) {
  const auto number = [&](const char* name) { return std::strtod(attributeIn(element, name).c_str(), nullptr); };
  Traveller container{Traveller::Kind::Container,
                      attributeIn(element, "id"),
                      {number("x"), number("y"), number("z")},
                      number("speed"),
                      number("angle")};
  container.lanePosition = number("pos");
  container.slope = number("slope");
  container.edge = attributeIn(element, "edge");
  return container;
}

class SumoWithContainers final : public Sumo {
 public:
  explicit SumoWithContainers(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--fcd-output", "stdout"});
    catchFcd([&] { sumo_ = startSumo(arguments); });
  }
  ~SumoWithContainers() override {
    catchFcd([&] { sumo_.reset(); });
  }

  client::Time nextTime() override { return sumo_->nextTime(); }
  bool finished() override { return sumo_->finished(); }
  sumo::Queries* queries() override { return sumo_->queries(); }

  std::vector<Traveller> step() override {
    std::vector<Traveller> travellers;
    for (const std::string& element : catchFcd([&] { travellers = sumo_->step(); })) {
      if (element.rfind("<container ", 0) == 0) travellers.push_back(toContainer(element));
    }
    return travellers;
  }

 private:
  std::unique_ptr<Sumo> sumo_;
};

}  // namespace

std::unique_ptr<Sumo> startSumoWithContainers(std::vector<std::string> arguments) {
  std::unique_ptr<Sumo> sumo = startSumo(arguments);
  if (!loadedContainers()) return sumo;
  if (!libsumo::Simulation::getOption("fcd-output").empty()) {
    sumo::warn(
        "containers are not published. SUMO shows them only in its FCD output, which "
        "goes to your file: leave out --fcd-output, or replay that file");
    return sumo;
  }
  sumo.reset();
  return std::make_unique<SumoWithContainers>(std::move(arguments));
}

}  // namespace termos
