<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="32" tileheight="32" tilecount="8" columns="8">
 <image source="tiles.png" width="256" height="32"/>
 <tile id="4">
  <animation>
   <frame tileid="4" duration="2100"/>
   <frame tileid="5" duration="300"/>
  </animation>
 </tile>
</tileset>
