<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="32" tileheight="32" tilecount="40" columns="8">
 <image source="tiles.png" width="256" height="160"/>
 <tile id="21">
  <animation>
   <frame tileid="21" duration="140"/>
   <frame tileid="22" duration="140"/>
   <frame tileid="23" duration="140"/>
  </animation>
 </tile>
 <tile id="24" type="player">
  <properties>
   <property name="tint" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="25" type="player.running">
  <properties>
   <property name="tint" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="25" duration="110"/>
   <frame tileid="26" duration="110"/>
  </animation>
 </tile>
 <tile id="27" type="gold">
  <animation>
   <frame tileid="27" duration="600"/>
   <frame tileid="28" duration="90"/>
   <frame tileid="29" duration="90"/>
   <frame tileid="30" duration="90"/>
  </animation>
 </tile>
 <tile id="31" type="potion"/>
 <tile id="32" type="key"/>
 <tile id="33" type="rat"/>
 <tile id="34" type="rat.running">
  <animation>
   <frame tileid="34" duration="90"/>
   <frame tileid="35" duration="90"/>
  </animation>
 </tile>
 <tile id="36" type="ogre"/>
 <tile id="37" type="ogre.running">
  <animation>
   <frame tileid="37" duration="200"/>
   <frame tileid="38" duration="200"/>
  </animation>
 </tile>
 <tile id="39" type="stairs">
  <properties>
   <property name="stretch" type="bool" value="true"/>
  </properties>
 </tile>
</tileset>
