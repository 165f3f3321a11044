"""Writing a scene as binary glTF 2.0: its meshes, its lights, and its bodies and cameras in motion."""
