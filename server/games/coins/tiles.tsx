<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="32" tileheight="32" tilecount="40" columns="8">
 <image source="tiles.png" width="256" height="160"/>
 <tile id="21" type="player">
  <properties>
   <property name="tint" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="22" type="player.running">
  <properties>
   <property name="tint" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="22" duration="110"/>
   <frame tileid="23" duration="110"/>
  </animation>
 </tile>
 <tile id="24" type="coin">
  <animation>
   <frame tileid="24" duration="500"/>
   <frame tileid="25" duration="90"/>
   <frame tileid="26" duration="90"/>
   <frame tileid="27" duration="90"/>
  </animation>
 </tile>
 <tile id="28" type="gem">
  <animation>
   <frame tileid="28" duration="700"/>
   <frame tileid="29" duration="150"/>
  </animation>
 </tile>
 <tile id="30" type="saw">
  <animation>
   <frame tileid="30" duration="50"/>
   <frame tileid="31" duration="50"/>
   <frame tileid="32" duration="50"/>
  </animation>
 </tile>
 <tile id="33" type="spikes"/>
</tileset>
