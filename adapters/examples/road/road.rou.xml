<routes>
  <vType id="car"/>
  <route id="through" edges="approach exit"/>
  <flow id="car" type="car" route="through" begin="0" period="2.5" number="12" departSpeed="max"/>
</routes>
