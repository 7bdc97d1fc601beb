// How sources join and resume. Time starts only when all that are expected have joined: as many as --sources says, and
// each sibling that a Hello names. A later one could send events that time has already passed, so it is refused.

#include <fmt/format.h>

#include <algorithm>

#include "stream/connection_limit.h"
#include "stream/hub.h"

namespace termos {
namespace {

constexpr std::size_t kLongestName = 255;
constexpr std::size_t kMostSources = 4096;

bool isSourceName(std::string_view name) {
  const auto isControl = [](unsigned char c) { return c < ' ' || c == 0x7F; };
  return !name.empty() && name.size() <= kLongestName && isUtf8(name) && std::ranges::none_of(name, isControl);
}

bool hasProperNames(const wire::Hello& hello) {
  const auto* siblings = hello.siblings();
  return isSourceName(wire::view(hello.name())) &&
         (siblings == nullptr || std::all_of(siblings->begin(), siblings->end(),
                                             [](const auto* name) { return isSourceName(wire::view(name)); }));
}

}  // namespace

void Hub::greet(const std::string& connection, const wire::Hello& hello) {
  const std::string_view name = wire::view(hello.name());
  const auto known = sources_.find(name);
  if (known != sources_.end() && known->second.session == hello.session()) {
    resume(connection, known->second);
    return;
  }
  const auto user = connections_.find(connection);
  const bool shared = user != connections_.end() && user->second->open();
  const std::optional<std::string> why = shared ? "each source needs a connection of its own" : objection(hello);
  if (!why) {
    admit(connection, hello);
    return;
  }
  send_(connection, wire::stopFrame("the monitor refused it: " + *why));
  doubt(remark::SourceRefused{isSourceName(name) ? std::optional<std::string>(name) : std::nullopt, *why});
}

std::optional<std::string> Hub::objection(const wire::Hello& hello) const {
  if (hello.version() != wire::kProtocolVersion) {
    return fmt::format("it speaks version {} of the protocol, and the monitor version {}", hello.version(),
                       wire::kProtocolVersion);
  }
  if (!hasProperNames(hello)) return "a source's name is 1 to 255 bytes of UTF-8, without control characters";
  if (hello.session() == 0) return "its Hello has no session number";
  if (hello.resume()) return "it wants to resume, but had joined another monitor";
  if (sources_.contains(wire::view(hello.name()))) return "a source of that name has already joined";
  if (started_ || gaveUp_) {
    return "it joined after time had started (--sources says how many sources to wait for)";
  }
  std::set<std::string_view> newcomers = {wire::view(hello.name())};
  if (hello.siblings() != nullptr) {
    for (const flatbuffers::String* sibling : *hello.siblings()) newcomers.insert(wire::view(sibling));
  }
  std::erase_if(newcomers, [&](std::string_view name) { return sources_.contains(name) || siblings_.contains(name); });
  return objectionToSourceCount(sources_.size() + siblings_.size() + newcomers.size());
}

std::optional<std::string> objectionToSourceCount(std::size_t sources) {
  if (sources > kMostSources) return fmt::format("a run has at most {} sources", kMostSources);
  if (sources > mostConnections()) return describeConnectionLimit();
  return std::nullopt;
}

void Hub::admit(const std::string& connection, const wire::Hello& hello) {
  const std::string name(wire::view(hello.name()));
  Source joined{name, hello.session(), merger_.addLane(name), Decoder(symbols_, options_.limits)};
  Source& source = sources_.emplace(name, std::move(joined)).first->second;
  source.heard = lastJoin_ = now_;
  siblings_.erase(name);
  if (hello.siblings() != nullptr) {
    for (const flatbuffers::String* sibling : *hello.siblings()) {
      if (!sources_.contains(wire::view(sibling))) siblings_.emplace(wire::view(sibling));
    }
  }
  welcome(connection, source);
  notify(fmt::format("source {} joined", name));
  if (missing() == 0) {
    started_ = true;
    merger_.orderByName();
  }
}

void Hub::resume(const std::string& connection, Source& source) {
  if (source.state == SourceState::Lost) {
    send_(connection, wire::stopFrame(source.lostBecause));
    return;
  }
  if (source.open()) source.state = SourceState::Connected;
  welcome(connection, source);
  notify(fmt::format("source {} resumed", source.name));
}

void Hub::welcome(const std::string& connection, Source& source) {
  source.connection = connection;
  source.awaited = source.told = now_;
  connections_[connection] = &source;
  out_.Clear();
  send_(connection, wire::finishFrame(out_, wire::CreateWelcome(out_, source.received, source.limit,
                                                                options_.limits.messageBytes, wire::kEventKinds)));
}

std::size_t Hub::missing() const {
  return std::max(siblings_.size(), options_.sources - std::min(options_.sources, sources_.size()));
}

void Hub::superviseJoining() {
  const bool exited = commandExit_ && now_ - *commandExit_ >= kCommandGrace;
  const bool timedOut = options_.sourceTimeout && now_ - lastJoin_ >= *options_.sourceTimeout;
  if (!exited && !timedOut) return;
  gaveUp_ = true;
  remark::SourcesMissing missing{{siblings_.begin(), siblings_.end()}, sources_.size(), options_.sources};
  if (timedOut) missing.timeout = Elapsed(*options_.sourceTimeout).count();
  doubt(missing);
}

}  // namespace termos
