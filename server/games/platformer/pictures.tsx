<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="pictures" tilewidth="1280" tileheight="260" tilecount="7" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" type="ladder">
  <image width="24" height="16" source="pictures/ladder.png"/>
 </tile>
 <tile id="1" type="platform">
  <image width="32" height="12" source="pictures/platform.png"/>
 </tile>
 <tile id="2">
  <image width="32" height="32" source="pictures/ramp-32.png"/>
 </tile>
 <tile id="3">
  <image width="64" height="32" source="pictures/ramp-64.png"/>
 </tile>
 <tile id="4">
  <image width="96" height="64" source="pictures/ramp-96.png"/>
 </tile>
 <tile id="5">
  <image width="1280" height="260" source="pictures/hills.png"/>
 </tile>
 <tile id="6">
  <image width="56" height="56" source="pictures/moon.png"/>
 </tile>
</tileset>
