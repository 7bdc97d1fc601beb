#include "uml/agenda.h"

#include <algorithm>

namespace termos::uml {

void Agenda::add(Element fragment, Places places) {
  for (const std::size_t place : places) queues_[place].push_back(items_.size());
  numbers_[fragment] = items_.size();
  items_.push_back({fragment, std::move(places)});
  ++open_;
}

const Message* Agenda::sendAt(std::size_t item) const {
  const Message* message = messages_.at(items_[item].fragment);
  return message != nullptr && !message->fault && message->sendEnd == items_[item].fragment ? message : nullptr;
}

bool Agenda::awaitsSend(std::size_t item) const {
  const Message* message = messages_.at(items_[item].fragment);
  return message != nullptr && !message->fault && message->receiveEnd == items_[item].fragment &&
         message->source != nullptr && !message->source->written;
}

std::vector<std::size_t> Agenda::receivesOf(std::size_t item) const {
  std::vector<std::size_t> receives;
  const Message* send = sendAt(item);
  if (send == nullptr) return receives;
  for (const Message* addressee : send->addressees) {
    const auto known = numbers_.find(addressee->receiveEnd);
    if (known != numbers_.end()) receives.push_back(known->second);
  }
  std::ranges::sort(receives);
  return receives;
}

std::vector<std::size_t> Agenda::followersOf(std::size_t item) const {
  std::vector<std::size_t> followers;
  std::map<std::size_t, std::size_t> passed = {{*items_[item].places.begin(), 1}};
  for (const std::size_t receive : receivesOf(item)) {
    const std::size_t place = *items_[receive].places.begin();
    const std::deque<std::size_t>& queue = queues_.at(place);
    if (passed[place] >= queue.size() || queue[passed[place]] != receive) continue;
    ++passed[place];
    followers.push_back(receive);
  }
  return followers;
}

std::size_t Agenda::choose() const {
  std::set<std::size_t> due;
  for (const auto& [place, queue] : queues_) {
    if (queue.empty()) continue;
    const std::size_t head = queue.front();
    if (std::ranges::all_of(items_[head].places, [&](std::size_t each) { return queues_.at(each).front() == head; })) {
      due.insert(head);
    }
  }
  for (const bool whole : {true, false}) {
    for (const std::size_t item : due) {
      if (!awaitsSend(item) && (!whole || followersOf(item) == receivesOf(item))) return item;
    }
  }
  return *due.begin();
}

void Agenda::remove(std::size_t item) {
  for (const std::size_t place : items_[item].places) queues_.at(place).pop_front();
  --open_;
}

Agenda::Turn Agenda::take() {
  const std::size_t item = choose();
  std::vector<std::size_t> followers = followersOf(item);
  // With one receiver the text would not say that it is a broadcast.
  if (followers.size() == 1 && sendAt(item)->broadcast) followers.clear();
  Turn turn{items_[item].fragment};
  remove(item);
  for (const std::size_t follower : followers) {
    turn.together.push_back(messages_.at(items_[follower].fragment));
    remove(follower);
  }
  return turn;
}

}  // namespace termos::uml
