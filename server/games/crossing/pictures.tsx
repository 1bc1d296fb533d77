<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="pictures" tilewidth="128" tileheight="26" tilecount="4" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" type="car">
  <image width="48" height="24" source="pictures/car.png"/>
 </tile>
 <tile id="1" type="truck">
  <image width="104" height="26" source="pictures/truck.png"/>
 </tile>
 <tile id="2" type="log">
  <properties>
   <property name="stretch" type="bool" value="true"/>
  </properties>
  <image width="128" height="26" source="pictures/log.png"/>
 </tile>
 <tile id="3" type="crocodile">
  <properties>
   <property name="tint" type="bool" value="true"/>
   <property name="stretch" type="bool" value="true"/>
  </properties>
  <image width="96" height="26" source="pictures/crocodile.png"/>
 </tile>
</tileset>
