<?xml version="1.0" encoding="UTF-8"?>
<!-- Windows open at the top left with no frame, so a pixel of the screen is that of the picture. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme>
    <titleLayout>CL</titleLayout>
    <keepBorder>no</keepBorder>
    <animateIconify>no</animateIconify>
  </theme>
  <keyboard>
    <keybind key="Pause">
      <action name="Decorate"/>
      <action name="MoveResizeTo"><x>0</x><y>0</y></action>
    </keybind>
  </keyboard>
  <mouse>
    <context name="Close">
      <mousebind button="Left" action="Click"><action name="Close"/></mousebind>
    </context>
  </mouse>
  <applications>
    <application class="*">
      <decor>no</decor>
      <position force="yes"><x>0</x><y>0</y></position>
    </application>
  </applications>
</openbox_config>
