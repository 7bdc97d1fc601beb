// An Events message holds its events in columns (schemas/events.fbs). What many events share, their kind, name, and the
// names and kinds of their fields, is written once as a shape. An event is then only a shape's number and two nodes,
// and its values are the next ones in one long column of numbers. Node ids and names are sent once, and by number
// afterwards.
//
// So the shapes are checked once for each message, and the loop over events checks little more than that numbers are in
// range. Values and text are copied to an arena that lives as long as the batch.

#include "stream/decoder.h"

#include <events_generated.h>
#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "wire/columns.h"
#include "wire/verifier.h"

namespace termos {
namespace {

using wire::ValueKind;

static_assert(std::endian::native == std::endian::little, "columns are read in place");
static_assert(indexOf(EventKind::Erase) == indexOf(wire::EventKind::MAX));

/// With --max-instant-events, this bounds an instant whose events are few but huge.
constexpr std::size_t kBytesPerEvent = 256;

constexpr Event kBlank{.time = 0};

[[noreturn]] void malformed(std::string_view what) { throw BadMessage(fmt::format("malformed events: {}", what)); }

void checkRowChange(std::string_view table, ValueKind key) {
  if (table == kLinkTable) throw BadMessage("the table \"link\" is built in, and only link and unlink change it");
  if (key == ValueKind::Missing || key == ValueKind::Set) malformed("a row's key is missing, or a set");
}

/// The verifier looks neither at the alignment of a vector's elements nor at whether the vector is there.
template <typename T>
std::span<const std::remove_pointer_t<T>> column(const flatbuffers::Vector<T>* vector) {
  using Element = const std::remove_pointer_t<T>;
  if (vector == nullptr || vector->size() == 0) return {};
  if (reinterpret_cast<std::uintptr_t>(vector->Data()) % alignof(Element) != 0) malformed("a vector is misaligned");
  return {reinterpret_cast<Element*>(vector->Data()), vector->size()};
}

/// Calls `use` with each string. They may overlap, so `budget` keeps a small message from being a great deal of work.
template <typename Strings, typename Use>
void forEachText(const Strings* strings, std::size_t& budget, Use use) {
  if (strings == nullptr) return;
  for (const flatbuffers::String* string : *strings) {
    if (string->size() > budget) malformed("names overlap");
    budget -= string->size();
    if (!isUtf8(wire::view(string))) throw BadMessage("a name or a node's id is not UTF-8");
    use(wire::view(string));
  }
}

}  // namespace

/// Batches end their lives on other threads, and their memory comes back here.
class Decoder::ArenaPool : public std::enable_shared_from_this<ArenaPool> {
 public:
  std::shared_ptr<Arena> take() {
    const std::lock_guard lock(mutex_);
    if (free_.empty()) free_.push_back(std::make_unique<Arena>());
    Arena* arena = free_.back().release();
    free_.pop_back();
    return {arena, [pool = shared_from_this()](Arena* used) { pool->giveBack(std::unique_ptr<Arena>(used)); }};
  }

 private:
  void giveBack(std::unique_ptr<Arena> arena) {
    constexpr std::size_t kKept = 32;
    arena->reset();
    const std::lock_guard lock(mutex_);
    if (free_.size() < kKept) free_.push_back(std::move(arena));
  }

  std::mutex mutex_;
  std::vector<std::unique_ptr<Arena>> free_;
};

/// Takes a message's values one after the other.
class Decoder::Values {
 public:
  Values(const wire::Events& message, Arena& arena)
      : numbers_(column(message.values())),
        memberKinds_(column(message.member_kinds())),
        fields_(arena.allocate<Field>(numbers_.size()).data()),  // Every field takes a number, so this is enough.
        members_(arena.allocate<Value>(memberKinds_.size())) {
    const std::span<const std::uint8_t> text = column(message.text());
    text_ = arena.copy({reinterpret_cast<const char*>(text.data()), text.size()});
    if (!isUtf8(text_)) throw BadMessage("a text value is not UTF-8");
  }

  double real() {
    const auto real = std::bit_cast<double>(number());
    if (!std::isfinite(real)) throw BadMessage("a number is not finite");
    return real;
  }

  Value value(std::uint8_t kind) {
    if (kind == indexOf(ValueKind::Integer)) return Value::integer(number());
    return kind == indexOf(ValueKind::Missing) ? Value() : otherValue(static_cast<ValueKind>(kind));
  }

  std::span<const Field> fields(const Slot* slots, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const Value taken = value(slots[i].kind);  // First, because only a value that is there has room.
      new (fields_ + i) Field{slots[i].name, taken};
    }
    return {std::exchange(fields_, fields_ + count), count};
  }

  bool usedUp() const { return next_ == numbers_.size() && memberKinds_.empty() && text_.empty(); }

 private:
  std::int64_t number() {
    if (next_ == numbers_.size()) malformed("too few values");
    return numbers_[next_++];
  }

  Value otherValue(ValueKind kind) {
    if (kind == ValueKind::Real) return Value::real(real());
    if (kind == ValueKind::Boolean) return Value::boolean(number() != 0);
    return kind == ValueKind::Text ? text() : set();
  }

  Value text() {
    const auto size = static_cast<std::size_t>(number());
    if (size > text_.size()) malformed("too little text");
    const std::string_view text = text_.substr(0, size);
    text_.remove_prefix(size);
    if (!text_.empty() && (text_.front() & 0xC0) == 0x80) throw BadMessage("a text value is not UTF-8");
    return Value::text(text);
  }

  Value set() {
    const auto size = static_cast<std::size_t>(number());
    if (size > memberKinds_.size()) malformed("too few kinds of members");
    const std::span<Value> members = members_.first(size);
    for (std::size_t i = 0; i < size; ++i) {
      const auto kind = static_cast<std::uint8_t>(memberKinds_[i]);
      if (kind == indexOf(ValueKind::Missing) || kind >= indexOf(ValueKind::Set)) malformed("a wrong kind of member");
      std::construct_at(&members[i], value(kind));
    }
    members_ = members_.subspan(size);
    memberKinds_ = memberKinds_.subspan(size);
    return Value::set(members);
  }

  std::span<const std::int64_t> numbers_;
  std::size_t next_ = 0;
  decltype(column(std::declval<wire::Events>().member_kinds())) memberKinds_;
  std::string_view text_;
  Field* fields_;
  std::span<Value> members_;
};

Decoder::Decoder(Symbols& symbols, const StreamLimits& limits)
    : symbols_(symbols), limits_(limits), arenas_(std::make_shared<ArenaPool>()) {}

void Decoder::decode(const wire::Events& message, std::size_t bytes, Batch& batch) {
  extendTables(message, bytes);
  readShapes(message);
  const std::shared_ptr<Arena> arena = arenas_->take();
  batch.storage.push_back(arena);
  Values values(message, *arena);
  const Time before = latest_;
  const std::size_t eventsBefore = batch.events.size();
  readEvents(message, values, batch.events);
  if (!values.usedUp()) malformed("too many values");

  if (latest_ != before) instantBytes_ = 0;
  if (batch.events.size() > eventsBefore) instantBytes_ += bytes;
  if (latest_ == before && instantBytes_ / kBytesPerEvent > limits_.instantEvents) {
    throw BadMessage(fmt::format("the instant at {} s takes more than {} bytes for each of --max-instant-events",
                                 formatSeconds(latest_), kBytesPerEvent));
  }
  if (message.promise() == kAfterAll) malformed("a promise out of range");
  batch.promise = promise_ = std::max(promise_, message.promise());
}

void Decoder::extendTables(const wire::Events& message, std::size_t bytes) {
  if (message.restart()) {
    nodes_.clear();
    names_.clear();
  }
  forEachText(message.new_nodes(), bytes,
              [&](std::string_view id) { nodes_.push_back(symbols_.internNode(Value::text(id))); });
  forEachText(message.new_names(), bytes, [&](std::string_view name) { names_.push_back(symbols_.internName(name)); });
}

NameId Decoder::name(std::uint32_t number) const {
  if (number >= names_.size()) malformed("an unknown name");
  return names_[number];
}

void Decoder::readShapes(const wire::Events& message) {
  shapes_.clear();
  slots_.clear();
  for (const wire::Shape& given : column(message.shapes())) {
    if (given.kind() > wire::EventKind::MAX) throw BadMessage("an event is of a kind that this termos does not know");
    if (given.id() > ValueKind::MAX) malformed("an unknown kind");
    const auto kind = static_cast<EventKind>(given.kind());
    const bool step = isStepEvent(kind);
    const bool link = kind == EventKind::Link || kind == EventKind::Unlink;
    const bool row = changesRow(kind);
    const bool named = step || row || kind == EventKind::Link;
    const bool mayHaveFields = step || kind <= EventKind::Node || kind == EventKind::Put;
    if ((!step && !row && given.id() != ValueKind::Missing) || (!mayHaveFields && given.field_count() > 0)) {
      malformed(fmt::format("a {} event with an id or with fields", spelling(kind)));
    }
    if (row) checkRowChange(symbols_.name(name(given.name())), given.id());
    shapes_.push_back({kind, static_cast<std::uint8_t>(given.id()), step || link, link,
                       named ? name(given.name()) : NameId::None, static_cast<std::uint32_t>(slots_.size()),
                       given.field_count()});
    readSlots(message, shapes_.back());
  }
}

void Decoder::readSlots(const wire::Events& message, const Shape& shape) {
  const std::span<const wire::Slot> slots = column(message.slots()).subspan(shape.firstSlot);
  if (shape.fieldCount > slots.size()) malformed("too few slots");
  sortedNames_.clear();
  for (const wire::Slot& slot : slots.first(shape.fieldCount)) {
    if (slot.kind() == ValueKind::Missing || slot.kind() > ValueKind::MAX) malformed("a wrong kind of field");
    slots_.push_back({name(slot.name()), static_cast<std::uint8_t>(slot.kind())});
    sortedNames_.push_back(slots_.back().name);
  }
  std::ranges::sort(sortedNames_);
  if (const auto twice = std::ranges::adjacent_find(sortedNames_); twice != sortedNames_.end()) {
    throw BadMessage(fmt::format("a {} event has \"{}\" twice", spelling(shape.kind), symbols_.name(*twice)));
  }
}

void Decoder::readEvents(const wire::Events& message, Values& values, std::vector<Event>& events) {
  std::span<const wire::Event> given = column(message.events());
  const std::span<const Shape> shapes = shapes_;
  for (const wire::Instant& instant : column(message.instants())) {
    if (instant.count() == 0 || instant.count() > given.size()) malformed("an instant's count is wrong");
    const Time time = instant.time();
    beginInstant(time, instant.count());
    for (const wire::Event& entry : given.first(instant.count())) {
      if (entry.shape() >= shapes.size()) malformed("an unknown shape");
      const Shape& shape = shapes[entry.shape()];
      // Filled in place: copying an event that was just put together stalls the processor.
      Event& event = events.emplace_back(kBlank);
      event.time = time;
      event.kind = shape.kind;
      event.name = shape.name;
      if (shape.kind != EventKind::Tick) readNodes(entry.node(), entry.peer(), shape, event);
      if (shape.kind == EventKind::Position) {
        event.position = {values.real(), values.real(), values.real()};
      } else {
        event.id = values.value(shape.idKind);
      }
      event.fields = values.fields(slots_.data() + shape.firstSlot, shape.fieldCount);
    }
    given = given.subspan(instant.count());
  }
  if (!given.empty()) malformed("events without a time");
}

void Decoder::beginInstant(Time time, std::size_t count) {
  if (time == kBeforeAll || time == kAfterAll) malformed("a time out of range");
  if (time <= promise_) {
    throw BadMessage(fmt::format("at {} s: went back in time, {} {} s", formatSeconds(time),
                                 time < latest_ ? "from" : "after it had promised",
                                 formatSeconds(std::max(latest_, promise_))));
  }
  instantEvents_ = (time == latest_ ? instantEvents_ : 0) + count;
  if (instantEvents_ > limits_.instantEvents) {
    throw BadMessage(fmt::format("the instant at {} s has more than {} events (--max-instant-events)",
                                 formatSeconds(time), limits_.instantEvents));
  }
  latest_ = time;
  promise_ = time - 1;
}

inline void Decoder::readNodes(std::uint32_t node, std::uint32_t peer, const Shape& shape, Event& event) const {
  if (node >= nodes_.size()) malformed("an unknown node");
  event.node = nodes_[node];
  if (peer == wire::kNone && !shape.needsPeer) return;
  if (peer >= nodes_.size() || !shape.mayHavePeer) malformed("a wrong peer");
  event.peer = nodes_[peer];
  if (shape.needsPeer && event.peer == event.node) {
    throw BadMessage(fmt::format("node {} cannot be linked to itself", formatNodeId(symbols_.node(event.node))));
  }
}

bool isUtf8(std::string_view text) { return text.empty() || simdjson::validate_utf8(text); }

}  // namespace termos
