<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="32" tileheight="32" tilecount="32" columns="8">
 <image source="tiles.png" width="256" height="128"/>
 <tile id="17">
  <animation>
   <frame tileid="17" duration="300"/>
   <frame tileid="18" duration="300"/>
   <frame tileid="19" duration="300"/>
   <frame tileid="20" duration="300"/>
  </animation>
 </tile>
 <tile id="22" type="grass"/>
 <tile id="23" type="water">
  <animation>
   <frame tileid="23" duration="300"/>
   <frame tileid="24" duration="300"/>
   <frame tileid="25" duration="300"/>
   <frame tileid="26" duration="300"/>
  </animation>
 </tile>
 <tile id="27" type="road"/>
 <tile id="28" type="player">
  <properties>
   <property name="tint" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="29" type="player.running">
  <properties>
   <property name="tint" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="29" duration="110"/>
   <frame tileid="30" duration="110"/>
  </animation>
 </tile>
 <tile id="31" type="flower"/>
</tileset>
