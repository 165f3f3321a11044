// Joining the parts. The player's time moves all else, and a click anywhere only sets that time.

const ZOOM_STEP = 2;

const data = JSON.parse(document.getElementById("data").textContent);
const reference = data.clocks[0];
const map = document.getElementById("map");
const dots = data.clocks.map((_, lap) => map.querySelector(`.dot[data-lap="${lap}"]`));
const cornerRows = document.querySelectorAll("tr[data-seek]");

const plots = new Plots(data, goTo);
const mapDistances = data.map.map((_, index) => (index * plots.length) / (data.map.length - 1));
const mapAxes = { cx: data.map.map(([x]) => x), cy: data.map.map(([, y]) => y) };
const player = new Player(data.duration, showTime);

/** To the moment at which the reference lap reaches a distance. */
function goTo(distance) {
  player.seek(lookUp(reference.distances, reference.times, distance));
}

/** The cursor is where the reference lap is. Each dot is where its own lap is. */
function showTime(time) {
  const distances = data.clocks.map((clock) => lookUp(clock.times, clock.distances, time));
  plots.moveCursor(distances[0]);
  dots.forEach((dot, lap) => {
    for (const [attribute, places] of Object.entries(mapAxes)) {
      dot.setAttribute(attribute, lookUp(mapDistances, places, distances[lap]));
    }
  });
  // A seek lands a little short of its place, because the video's clock is rounded.
  const reached = distances[0] + plots.length / data.distances.length / 2;
  for (const row of cornerRows) {
    row.classList.toggle("current", Number(row.dataset.start) <= reached && reached < Number(row.dataset.stop));
  }
}

map.addEventListener("click", (event) => {
  const click = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
  const reaches = data.map.map(([x, y]) => Math.hypot(x - click.x, y - click.y));
  goTo(mapDistances[reaches.indexOf(Math.min(...reaches))]);
});

for (const link of document.querySelectorAll("[data-seek]")) {
  link.addEventListener("click", () => {
    const { start, stop, seek, zooms } = link.dataset;
    if (zooms !== undefined) plots.zoomTo(Number(start), Number(stop));
    goTo(Number(seek));
  });
}

document.querySelectorAll(".lap input").forEach((box, lap) => {
  box.addEventListener("change", () => {
    plots.shown[lap] = box.checked;
    dots[lap].classList.toggle("off", !box.checked);
    plots.draw();
  });
});

document.getElementById("zoom-in").addEventListener("click", () => plots.zoomBy(1 / ZOOM_STEP));
document.getElementById("zoom-out").addEventListener("click", () => plots.zoomBy(ZOOM_STEP));
document.getElementById("zoom-reset").addEventListener("click", () => plots.zoomTo(0, plots.length));
matchMedia("screen and (prefers-color-scheme: dark)").addEventListener("change", () => plots.draw());
new ResizeObserver(() => plots.draw()).observe(plots.views[0].element);
player.refresh();
