<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="32" tileheight="32" tilecount="32" columns="8">
 <image source="tiles.png" width="256" height="128"/>
 <tile id="18" type="player">
  <properties>
   <property name="tint" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="19" type="player.running">
  <properties>
   <property name="tint" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="19" duration="110"/>
   <frame tileid="20" duration="110"/>
  </animation>
 </tile>
 <tile id="21" type="ball"/>
 <tile id="22" type="ball.running">
  <animation>
   <frame tileid="22" duration="80"/>
   <frame tileid="23" duration="80"/>
   <frame tileid="24" duration="80"/>
   <frame tileid="25" duration="80"/>
  </animation>
 </tile>
</tileset>
