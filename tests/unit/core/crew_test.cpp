#include "core/crew.h"

#include <doctest/doctest.h>

#include <atomic>
#include <latch>
#include <set>
#include <stdexcept>

namespace termos {

TEST_CASE("a crew does each task once, on threads with seats of their own") {
  Crew crew(3);
  std::latch allBegun(3);
  std::vector<std::size_t> seats(3);
  crew.share(3, [&](std::size_t task) {
    seats[task] = ownSeat;
    allBegun.arrive_and_wait();
  });
  CHECK(std::set(seats.begin(), seats.end()) == std::set<std::size_t>{0, 1, 2});

  std::vector<int> done(100);
  for (int round = 0; round < 50; ++round) crew.share(done.size(), [&](std::size_t task) { ++done[task]; });
  CHECK(done == std::vector(100, 50));
}

TEST_CASE("a crew passes on what a task throws, after the others have ended, and works on") {
  Crew crew(2);
  std::atomic<int> ended = 0;
  const auto task = [&](std::size_t number) {
    if (number == 1) throw std::runtime_error("no");
    ++ended;
  };
  CHECK_THROWS_WITH(crew.share(10, task), "no");
  CHECK(ended == 9);
  CHECK_NOTHROW(crew.share(1, task));
}

}  // namespace termos
