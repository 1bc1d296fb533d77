<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="pictures" tilewidth="160" tileheight="160" tilecount="3" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0">
  <image width="96" height="96" source="pictures/corner.png"/>
 </tile>
 <tile id="1">
  <image width="16" height="160" source="pictures/net.png"/>
 </tile>
 <tile id="2">
  <image width="160" height="160" source="pictures/circle.png"/>
 </tile>
</tileset>
