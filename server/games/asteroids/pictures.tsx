<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="pictures" tilewidth="92" tileheight="92" tilecount="5" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" type="player">
  <properties>
   <property name="tint" type="bool" value="true"/>
  </properties>
  <image width="48" height="48" source="pictures/ship.png"/>
 </tile>
 <tile id="1" type="player.thrusting">
  <properties>
   <property name="tint" type="bool" value="true"/>
  </properties>
  <image width="48" height="48" source="pictures/ship-thrusting.png"/>
 </tile>
 <tile id="2" type="large_rock">
  <image width="92" height="92" source="pictures/large-rock.png"/>
 </tile>
 <tile id="3" type="medium_rock">
  <image width="56" height="56" source="pictures/medium-rock.png"/>
 </tile>
 <tile id="4" type="small_rock">
  <image width="32" height="32" source="pictures/small-rock.png"/>
 </tile>
</tileset>
