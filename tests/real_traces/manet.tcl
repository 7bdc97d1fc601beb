# Twenty 802.11 nodes and six flows of ten packets a second, for 30 s, traced at every layer.
# It prints "at TIME NODE X Y" for every node and second.
#
#   ns manet.tcl AODV|DSR|DSDV old|new TRACE SEED|MOVEMENT_FILE [Ext]
#
# With Ext it uses 802_11Ext, and traces the physical layer too.
lassign $argv routing format trace movement ext
set nodes 20

set ns_ [new Simulator]
set file [open $trace w]
if {$format eq "new"} { $ns_ use-newtrace }
$ns_ trace-all $file
set area [new Topography]
$area load_flatgrid 1000 600
set god_ [create-god $nodes]
set queue [expr {$routing eq "DSR" ? "CMUPriQueue" : "Queue/DropTail/PriQueue"}]
$ns_ node-config -adhocRouting $routing -llType LL -macType Mac/802_11$ext -ifqType $queue -ifqLen 50 \
  -antType Antenna/OmniAntenna -propType Propagation/TwoRayGround -phyType Phy/WirelessPhy$ext \
  -channel [new Channel/WirelessChannel] -topoInstance $area \
  -agentTrace ON -routerTrace ON -macTrace ON -movementTrace ON -phyTrace [expr {$ext eq "" ? "OFF" : "ON"}]
for {set i 0} {$i < $nodes} {incr i} {
  set node_($i) [$ns_ node]
  $node_($i) random-motion 0
}
if {[string is integer $movement]} {
  set dice [new RNG]
  $dice seed $movement
  for {set i 0} {$i < $nodes} {incr i} {
    $node_($i) set X_ [$dice uniform 1 999]
    $node_($i) set Y_ [$dice uniform 1 599]
    foreach time {0 10 20} {
      $ns_ at $time "$node_($i) setdest [$dice uniform 1 999] [$dice uniform 1 599] [$dice uniform 5 30]"
    }
  }
} else {
  source $movement
}

proc report {time i} {
  global node_
  $node_($i) log-movement ;# which brings X_ and Y_ up to date
  puts "at $time $i [$node_($i) set X_] [$node_($i) set Y_]"
}
for {set time 0} {$time < 30} {incr time} {
  for {set i 0} {$i < $nodes} {incr i} { $ns_ at $time "report $time $i" }
}

for {set i 0} {$i < 6} {incr i} {
  set sender [new Agent/UDP]
  set sink [new Agent/Null]
  $ns_ attach-agent $node_($i) $sender
  $ns_ attach-agent $node_([expr {$i + 10}]) $sink
  $ns_ connect $sender $sink
  set flow [new Application/Traffic/CBR]
  $flow set packetSize_ 200
  $flow set interval_ 0.1
  $flow attach-agent $sender
  $ns_ at [expr {1 + $i * 0.37}] "$flow start"
}
$ns_ at 2 {$ns_ trace-annotate "flows have begun"}
$ns_ at 30 "$ns_ flush-trace; close $file; $ns_ halt"
$ns_ run
