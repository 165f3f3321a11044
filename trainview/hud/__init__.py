"""The overlay: widgets that lay out, draw and hit-test. Nothing here imports VTK."""
