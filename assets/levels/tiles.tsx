<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="8" columns="8">
 <image source="tiles.png" width="128" height="16"/>
 <tile id="0" type="">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="1" type="">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="2" type="">
  <objectgroup draworder="index"><object id="1" x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object></objectgroup>
 </tile>
 <tile id="3" type="Ledge">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="4"/></objectgroup>
 </tile>
 <tile id="4" type="Spikes">
  <objectgroup draworder="index"><object id="1" x="0" y="16"><polygon points="0,0 4,-10 8,0"/></object><object id="2" x="8" y="16"><polygon points="0,0 4,-10 8,0"/></object></objectgroup>
 </tile>
 <tile id="5" type="Water">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="7" type="Coin">
  <objectgroup draworder="index"><object id="1" x="3" y="3" width="10" height="10"><ellipse/></object></objectgroup>
 </tile>
</tileset>
