#pragma once

// What the columns of a contact list are called, and how a sample of its rows is looked at.

#include <algorithm>
#include <string>
#include <vector>

#include "traces/parsing/columns.h"
#include "traces/parsing/dates.h"
#include "traces/parsing/decimals.h"
#include "traces/parsing/words.h"

namespace termos {

inline constexpr ColumnRole kNodeA{"a", "a i u from source src node1 nodea id1 ida user1 usera host1 device1 node id",
                                   "n1 sourceid srcid person1 persona hosta devicea vehicle1 tag1 ego"};
inline constexpr ColumnRole kNodeB{
    "b", "b j v to target dst node2 nodeb id2 idb user2 userb host2 device2 peer",
    "n2 targetid dstid person2 personb hostb deviceb vehicle2 tag2 alter dest destination "
    "peerid neighbour neighbor"};
inline constexpr ColumnRole kMoment{"t", "t time ts timestamp", "datetime epoch unixtime simtime seconds"};
inline constexpr ColumnRole kStart{
    "start", "start begin starttime tstart up",
    "begintime timestart tbegin starttimestamp startts startdate startedat onset firstseen since uptime tup timeup "
    "connecttime connectedat fromtime timefrom validfrom"};
inline constexpr ColumnRole kEnd{
    "end", "end stop endtime tend down",
    "stoptime timeend tstop endtimestamp endts enddate endedat finish terminus lastseen until "
    "downtime tdown timedown disconnecttime disconnectedat totime timeto validto"};
inline constexpr ColumnRole kDuration{"duration", "duration dur contactduration", "durationtime"};
/// Only beside a start: beside a time, a length is as likely that of a packet.
inline constexpr ColumnRole kLength{"duration", "length len span contacttime contactlength"};
inline constexpr ColumnRole kState{
    "state", "state status event action",
    "linkstate linkstatus eventtype change op link connection conn connected active up updown "
    "isup isconnected contact incontact"};
inline constexpr ColumnRole kDayOfTime{"date", "date day"};

using Cells = std::vector<std::string>;
using Rows = std::vector<Cells>;

inline bool isTime(std::string_view cell) {
  return isNumber(cell) || isNumber(Decimals("comma", ';').plain(cell)) || beginsLikeDate(cell) || parseClock(cell);
}

template <typename Test>
bool allIn(const Rows& rows, std::size_t column, const Test& test) {
  return std::ranges::all_of(rows, [&](const Cells& row) { return column < row.size() && test(row[column]); });
}

template <typename Test>
bool anyIn(const Rows& rows, std::size_t column, const Test& test) {
  return std::ranges::any_of(rows, [&](const Cells& row) { return column < row.size() && test(row[column]); });
}

}  // namespace termos
