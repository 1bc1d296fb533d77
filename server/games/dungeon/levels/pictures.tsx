<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="pictures" tilewidth="16" tileheight="16" tilecount="1" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" type="door">
  <image width="16" height="16" source="pictures/door.png"/>
 </tile>
</tileset>
