#include "lab/schedule/fault.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "traces/mapping/toml_reading.h"
#include "traces/parsing/words.h"

namespace termos::lab {
namespace {

struct FaultForm {
  std::string_view name;
  std::string_view fields;  ///< Those that it may have, between spaces.
};

/// In the order of Fault::Kind.
constexpr std::array<FaultForm, 9> kFaultForms = {{{"drop", "peer message where nth count for"},
                                                   {"impair", "peer loss delay jitter seed for"},
                                                   {"oneway", "peer for"},
                                                   {"twoway", "peer"},
                                                   {"kill", "for"},
                                                   {"start", ""},
                                                   {"restart", ""},
                                                   {"pause", "for"},
                                                   {"resume", ""}}};

/// All that the decoders in adapters/protocols and hub/frame.cpp give.
constexpr std::string_view kMessageNames =
    "ack ack_request hello ihu update route_request seqno_request tc mid hna rreq rrep rerr rrep_ack dsdv_update "
    "ripng_request ripng_update ospf_hello ospf_description ospf_request ospf_update ospf_ack data frame";

Fault::Kind faultKindIn(const NamedValues& fields) {
  const std::string name = fields.contains("kind") ? formatNodeId(*fields.at("kind")) : "";
  const auto* form = std::ranges::find(kFaultForms, name, &FaultForm::name);
  if (form != kFaultForms.end()) return static_cast<Fault::Kind>(form - kFaultForms.begin());
  Texts names;
  for (const FaultForm& known : kFaultForms) names.push_back(known.name);
  throw Error(fmt::format("there is no kind of fault \"{}\"; the kinds are {}", name, fmt::join(names, ", ")));
}

double numberUpTo(double most, std::string_view name, Value value, std::string_view wanted) {
  if (!value.isNumber() || value.asReal() < 0 || value.asReal() > most) refuseText(name, formatValue(value), wanted);
  return value.asReal();
}

Duration secondsIn(std::string_view name, Value value) {
  return std::llround(numberUpTo(kLongestSeconds, name, value, "a number of seconds, 0 or more") * kSecond);
}

std::int64_t wholeFrom(std::int64_t least, std::string_view name, Value value) {
  if (value.kind() != Value::Kind::Integer || value.asInteger() < least) {
    refuseText(name, formatValue(value), fmt::format("a whole number, {} or more", least));
  }
  return value.asInteger();
}

}  // namespace

Fault faultIn(const Change& change) {
  Fault fault{.kind = faultKindIn(change.fields)};
  const FaultForm& form = kFaultForms[indexOf(fault.kind)];
  const auto allow = [&](std::string_view name) {
    if (isAmong(name, form.fields)) return;
    throw Error(
        fmt::format("the fault {} has no {}; it takes {}", form.name, name,
                    form.fields.empty() ? "only a node" : fmt::to_string(fmt::join(wordsOf(form.fields), ", "))));
  };
  if (!change.peer.empty()) allow("peer");
  if (change.peer == change.node) throw Error("the peer of a fault must be another node");
  if (change.peer.empty() && (fault.kind == Fault::Kind::OneWay || fault.kind == Fault::Kind::TwoWay)) {
    throw Error(fmt::format("the fault {} needs a peer", form.name));
  }
  for (const auto& [name, value] : change.fields) {
    if (name == "kind") continue;
    if (name == "peer" || name == "where")
      throw Error("in a trace, a fault's peer is a key of the event, and a condition is a field where.NAME");
    const bool isCondition = name.starts_with(kWherePrefix);
    allow(isCondition ? "where" : name);
    if (isCondition) fault.where.emplace(name.substr(kWherePrefix.size()), value);
    if (name == "for") fault.lasts = secondsIn(name, *value);
    if (name == "message") fault.message = formatNodeId(*value);
    if (name == "message" && fault.message.empty()) throw Error("message is empty; leave it out to drop any message");
    if (name == "message") checkMessageName(fault.message);
    if (name == "nth") fault.nth = wholeFrom(1, name, *value);
    if (name == "count") fault.count = wholeFrom(1, name, *value);
    if (name == "loss") fault.loss = numberUpTo(1, name, *value, "a share from 0 to 1");
    if (name == "delay") fault.delay = secondsIn(name, *value);
    if (name == "jitter") fault.jitter = secondsIn(name, *value);
    if (name == "seed") fault.seed = wholeFrom(0, name, *value);
  }
  return fault;
}

void checkMessageName(const std::string& name) {
  const Texts known = wordsOf(kMessageNames);
  if (std::ranges::count(known, name) > 0) return;
  throw Error(fmt::format("no frame has a message {}; {}", name,
                          mapping_file::hintAt(name, {known.begin(), known.end()}, "messages")));
}

std::string_view spelling(Fault::Kind kind) { return kFaultForms[indexOf(kind)].name; }

Change plainFault(Time time, Fault::Kind kind, std::string node, std::string peer) {
  return {
      time, EventKind::Action, std::move(node), std::move(peer), {{"kind", OwnedValue(Value::text(spelling(kind)))}}};
}

}  // namespace termos::lab
