<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="32" tileheight="32" tilecount="40" columns="8">
 <image source="tiles.png" width="256" height="160"/>
 <tile id="20">
  <animation>
   <frame tileid="20" duration="1700"/>
   <frame tileid="21" duration="300"/>
  </animation>
 </tile>
 <tile id="22" type="player">
  <properties>
   <property name="tint" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="23" type="player.running">
  <properties>
   <property name="tint" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="23" duration="110"/>
   <frame tileid="24" duration="110"/>
  </animation>
 </tile>
 <tile id="25" type="player.jumping">
  <properties>
   <property name="tint" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="26" type="player.climbing">
  <properties>
   <property name="tint" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="26" duration="160"/>
   <frame tileid="27" duration="160"/>
  </animation>
 </tile>
 <tile id="28" type="coin">
  <animation>
   <frame tileid="28" duration="500"/>
   <frame tileid="29" duration="90"/>
   <frame tileid="30" duration="90"/>
   <frame tileid="31" duration="90"/>
  </animation>
 </tile>
 <tile id="32" type="gem">
  <animation>
   <frame tileid="32" duration="700"/>
   <frame tileid="33" duration="150"/>
  </animation>
 </tile>
 <tile id="34" type="saw">
  <animation>
   <frame tileid="34" duration="50"/>
   <frame tileid="35" duration="50"/>
   <frame tileid="36" duration="50"/>
  </animation>
 </tile>
 <tile id="37" type="star"/>
 <tile id="38" type="crate"/>
</tileset>
