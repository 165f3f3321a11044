"""The baseline: the same scene as PyVista's tutorials would draw it.

Every car is an actor in every pane, the sky is a skybox, and trails are one cloud of points that is
replaced each frame. Poses and cameras come from trainview, so only the drawing differs.
"""

from fractions import Fraction

import av
import numpy as np
import pyvista as pv

import trainview as tv
from trainview.bundled import SKIES

SPARKS, TRAIL = 2500, 5.0  # for each train; seconds


class PlainViewer:
    def __init__(self, scene: tv.Scene, movie: str | None) -> None:
        self.scene, self.panes, self.stream = scene, scene.cameras.panes("all", "drone", 16 / 9), None
        if movie:
            self.stream = av.open(movie, "w").add_stream("libx264", Fraction(30))
            self.stream.width, self.stream.height = 1280, 720
        else:
            pv.global_theme.multi_samples = 0
        size = scene.lines[0].car_length
        self.plotter = pv.Plotter(off_screen=True, window_size=[1280, 720], shape=(1, 8), border=False)
        self.jitter = np.random.default_rng(0).normal(0, size / 12, (SPARKS * len(scene.trains), 3))
        self.cloud, car = (
            pv.PolyData(self.jitter.copy()),
            pv.Cube(x_length=size, y_length=size / 4, z_length=size / 4),
        )
        faces = pv.cubemap_from_filenames([str(face) for face in sorted((SKIES / "galaxy").iterdir())])
        faces.mipmap = False  # mipmapped, the skybox alone takes seconds a frame without a GPU
        sky = faces.to_skybox()
        self.cars = []
        for index, pane in enumerate(self.panes):
            left, top, right, bottom = pane.area
            self.plotter.subplot(0, index)
            self.plotter.renderer.viewport = left, 1 - bottom, right, 1 - top
            self.plotter.add_actor(sky)
            self.plotter.add_points(self.cloud, color="gold", point_size=2, opacity=0.6)
            self.cars.append([self.plotter.add_mesh(car, color="skyblue") for _ in scene.fleet.car_index])
        self.plotter.show(auto_close=False)

    def frame(self, t: float) -> None:
        scene, past = self.scene, t - np.linspace(0, TRAIL, SPARKS)
        poses = scene.poses(t)
        matrices = np.tile(np.eye(4), (len(poses.positions), 1, 1))
        matrices[:, :3, :3], matrices[:, :3, 3] = poses.axes, poses.positions
        tails = [train.track.position(train.schedule.distance(past) - train.tail) for train in scene.trains]
        self.cloud.points = np.vstack(tails) + self.jitter
        for renderer, pane, actors in zip(self.plotter.renderers, self.panes, self.cars):
            for actor, matrix in zip(actors, matrices):
                actor.user_matrix = matrix
            camera = scene.camera(pane.rig, t, scene.follow)
            renderer.camera_position = [camera.position, camera.target, camera.up]
            renderer.camera.view_angle, renderer.camera.clipping_range = camera.fov, (0.002, 50)
        self.plotter.render()
        pixels = np.ascontiguousarray(self.plotter.screenshot())
        if self.stream:
            self.stream.container.mux(self.stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
