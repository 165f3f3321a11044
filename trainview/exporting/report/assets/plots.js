// The plots. Plotly reads markup in its text, so it is given numbers alone: names are in the page around it.

const MARGIN_PX = { l: 46, r: 10, t: 4, b: 24 };
const CORNER_NUMBERS_PX = 18;
const MAX_CLICK_MOVE_PX = 5; // a pointer that moves further is dragging
const MIN_CORNER_NUMBER_PX = 18; // between two numbers, or the second is left out
const MIN_ZOOM_SAMPLES = 20;
const LEAD_SHARE = 0.1; // of a zoomed plot, that is left before the cursor when the plot moves on
const BOLD_LAPS = 2; // the reference, and the lap that the map shows
const MAX_CLEAR_LAPS = 4; // with more in a plot, all but the bold ones are faint

const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** Plots of several quantities against distance, with one range and one cursor. */
class Plots {
  #distance = 0;

  /** `onPick` is called with the distance that the user points to. */
  constructor(data, onPick) {
    this.data = data;
    this.length = data.distances[data.distances.length - 1];
    this.range = [0, this.length];
    this.shown = data.clocks.map(() => true);
    // On a touch screen a drag must scroll the page, so the buttons zoom.
    this.dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
    this.views = [...document.querySelectorAll("#plots figure")].map((figure, index) => ({
      plot: data.plots[index],
      element: figure.querySelector(".plot"),
      cursor: figure.querySelector(".cursor"),
      readings: figure.querySelectorAll(".reading"),
    }));
    this.draw();
    for (const { element } of this.views) this.#listen(element, onPick);
  }

  draw() {
    const config = { displayModeBar: false, doubleClick: false, showTips: false, showAxisDragHandles: false };
    for (const { plot, element, cursor } of this.views) {
      const layout = this.#layout(plot, element);
      Plotly.react(element, this.#traces(plot), layout, config);
      Object.assign(cursor.style, { top: `${layout.margin.t}px`, bottom: `${layout.margin.b}px` });
    }
    document.getElementById("zoom-reset").disabled = this.#width >= this.length;
    document.getElementById("zoom-out").disabled = this.#width >= this.length;
    this.#drawCursor();
  }

  zoomTo(start, stop) {
    const least = (MIN_ZOOM_SAMPLES * this.length) / this.data.distances.length;
    const width = clamp(stop - start, least, this.length);
    const first = clamp((start + stop - width) / 2, 0, this.length - width);
    this.range = [first, first + width];
    this.draw();
  }

  /** Show this many times the distance, round the cursor if it is in view. */
  zoomBy(factor) {
    const middle = this.#isInView(this.#distance) ? this.#distance : this.range[0] + this.#width / 2;
    const reach = (factor * this.#width) / 2;
    this.zoomTo(middle - reach, middle + reach);
  }

  /** Zoomed plots move on when the cursor leaves them. */
  moveCursor(distance) {
    const hasMoved = distance !== this.#distance;
    this.#distance = clamp(distance, 0, this.length);
    if (hasMoved && !this.#isInView(this.#distance)) {
      const start = distance - LEAD_SHARE * this.#width;
      this.zoomTo(start, start + this.#width);
    }
    this.#drawCursor();
  }

  get #width() {
    return this.range[1] - this.range[0];
  }

  #isInView(distance) {
    const slack = this.length / this.data.distances.length;
    return distance >= this.range[0] - slack && distance <= this.range[1] + slack;
  }

  #sampleAt(distance) {
    return Math.round((distance / this.length) * (this.data.distances.length - 1));
  }

  #drawCursor() {
    const sample = this.#sampleAt(this.#distance);
    const share = (this.#distance - this.range[0]) / this.#width;
    document.getElementById("distance").textContent = this.#distance.toFixed(this.data.distanceDecimals);
    for (const { plot, cursor, readings } of this.views) {
      cursor.hidden = !this.#isInView(this.#distance);
      cursor.style.left = `calc(${MARGIN_PX.l}px + ${share} * (100% - ${MARGIN_PX.l + MARGIN_PX.r}px))`;
      readings.forEach((reading, lap) => {
        const value = plot.series[lap]?.[sample];
        const sign = plot.kind === "gap" && value >= 0 ? "+" : "";
        reading.hidden = !this.shown[lap] || !plot.series[lap] || (plot.kind === "gap" && lap === 0);
        reading.textContent = value == null ? "–" : sign + value.toFixed(plot.decimals);
      });
    }
  }

  /** Only the part in view, so that the y axis fits it. The reference comes last, and is drawn on top. */
  #traces(plot) {
    const part = [Math.max(this.#sampleAt(this.range[0]) - 1, 0), this.#sampleAt(this.range[1]) + 2];
    const isFaint = (lap) => lap >= BOLD_LAPS && this.shown.filter(Boolean).length > MAX_CLEAR_LAPS;
    const traces = plot.series.map((values, lap) => ({
      x: this.data.distances.slice(...part),
      y: values?.slice(...part) ?? [],
      visible: this.shown[lap],
      mode: "lines",
      opacity: isFaint(lap) ? 0.55 : 1,
      line: {
        color: themeColour(`lap-${lap}`),
        width: lap < BOLD_LAPS ? 1.8 : 1.2,
        shape: plot.is_stepped ? "hv" : "linear",
      },
      hoverinfo: isFaint(lap) ? "skip" : "x+y",
      hoverlabel: { font: { color: themeColour("card") } },
    }));
    return traces.reverse();
  }

  #layout(plot, element) {
    const hasNumbers = plot.kind !== "channel" && this.data.corners.length > 0;
    return {
      width: element.clientWidth,
      height: element.clientHeight,
      margin: { ...MARGIN_PX, t: hasNumbers ? CORNER_NUMBERS_PX : MARGIN_PX.t, autoexpand: false },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      font: { family: getComputedStyle(element).fontFamily, size: 11, color: themeColour("muted") },
      showlegend: false,
      dragmode: this.dragmode,
      hovermode: this.dragmode && "x",
      xaxis: {
        range: [...this.range],
        showgrid: false,
        zeroline: false,
        exponentformat: "none",
        hoverformat: `.${this.data.distanceDecimals}f`,
      },
      yaxis: {
        fixedrange: true,
        hoverformat: `.${plot.decimals}f`,
        autorangeoptions: plot.least_range && this.#width >= this.length ? { include: plot.least_range } : {},
        gridcolor: themeColour("rule"),
        zerolinecolor: themeColour("rule"),
        ticklabelstandoff: 4,
      },
      shapes: this.#bands(),
      annotations: hasNumbers ? this.#cornerNumbers(element.clientWidth) : [],
    };
  }

  /** A band for each corner, and a dotted line between each two sectors. */
  #bands() {
    const tall = { yref: "paper", y0: 0, y1: 1, layer: "below" };
    const band = { ...tall, type: "rect", fillcolor: themeColour("band"), line: { width: 0 } };
    const line = { ...tall, type: "line", line: { color: themeColour("muted"), width: 1, dash: "1px,3px" } };
    return [
      ...this.data.corners.map((corner) => ({ ...band, x0: corner.entry, x1: corner.exit })),
      ...this.data.sectors.map((distance) => ({ ...line, x0: distance, x1: distance })),
    ];
  }

  #cornerNumbers(widthPx) {
    const spacing = (MIN_CORNER_NUMBER_PX * this.#width) / (widthPx - MARGIN_PX.l - MARGIN_PX.r);
    const style = { yref: "paper", y: 1, yanchor: "bottom", showarrow: false, font: { color: themeColour("ink") } };
    const numbers = [];
    let previous = -Infinity;
    for (const { apex, number } of this.data.corners) {
      if (!this.#isInView(apex) || apex - previous < spacing) continue;
      numbers.push({ ...style, x: apex, text: String(number) });
      previous = apex;
    }
    return numbers;
  }

  #listen(element, onPick) {
    element.on("plotly_relayout", (change) => {
      if ("xaxis.range[0]" in change) this.zoomTo(change["xaxis.range[0]"], change["xaxis.range[1]"]);
    });
    const pick = (event) => {
      const { left, width } = element.getBoundingClientRect();
      const share = (event.clientX - left - MARGIN_PX.l) / (width - MARGIN_PX.l - MARGIN_PX.r);
      onPick(this.range[0] + clamp(share, 0, 1) * this.#width);
    };
    // While a button is down Plotly covers the page, so its release is heard on the window.
    let press = null;
    const hasMoved = (event) => Math.abs(event.clientX - press.clientX) > MAX_CLICK_MOVE_PX;
    element.addEventListener("pointerdown", (event) => (press = event.button === 0 ? event : null));
    addEventListener("pointercancel", () => (press = null));
    addEventListener("pointermove", (event) => press && !this.dragmode && hasMoved(event) && pick(event));
    addEventListener("pointerup", (event) => {
      if (press && !hasMoved(event)) pick(event);
      press = null;
    });
  }
}
