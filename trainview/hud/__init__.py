"""The head-up display (HUD): widgets that lay out, draw and hit-test. Nothing here imports VTK.

To add a widget, write a class that follows `widget.Widget`, and list it in `display.WIDGETS`.
"""
