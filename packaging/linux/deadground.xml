<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-deadground-map">
    <comment>Deadground map</comment>
    <sub-class-of type="application/json"/>
    <icon name="deadground"/>
    <glob pattern="*.dgmap"/>
  </mime-type>
</mime-info>
