<nodes>
  <node id="south" x="0" y="0"/>
  <node id="lights" x="0" y="400" type="traffic_light"/>
  <node id="east" x="150" y="780"/>
</nodes>
