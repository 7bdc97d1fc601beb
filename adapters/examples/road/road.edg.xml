<edges>
  <!-- It weaves about north, so that headings cross from 359 to 1 degrees. -->
  <edge id="approach" from="south" to="lights" speed="13.9" shape="0,0 1,100 -1,200 1,300 0,400"/>
  <edge id="exit" from="lights" to="east" speed="19.4" shape="0,400 0,700 20,750 60,775 150,780"/>
</edges>
