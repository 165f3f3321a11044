// The one clock that all else follows: the video, or a stand-in where there is none.

/** As much of a video element as the page uses, with no picture. */
class Stopwatch extends EventTarget {
  paused = true;
  playbackRate = 1;
  #time = 0;
  #readAt = 0;

  constructor(duration) {
    super();
    this.duration = duration;
  }

  get currentTime() {
    const now = performance.now();
    if (!this.paused) this.#time += (this.playbackRate * (now - this.#readAt)) / 1000;
    this.#readAt = now;
    if (this.#time >= this.duration) {
      this.#time = this.duration;
      this.paused = true;
    }
    return this.#time;
  }

  set currentTime(time) {
    this.#time = time;
    this.#readAt = performance.now();
  }

  async play() {
    this.currentTime = this.#time < this.duration ? this.#time : 0;
    this.paused = false;
    this.dispatchEvent(new Event("play"));
  }

  pause() {
    this.paused = true;
  }
}

/** The video plays from a blob, since phones neither load nor seek a data URL of this size. */
function loadVideo(video, base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  video.src = URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
  video.load();
}

/** To a tenth of a second, as 7.3 or 1:47.5. */
function clockText(time) {
  const tenths = Math.round(10 * time);
  const minutes = Math.floor(tenths / 600);
  const seconds = ((tenths % 600) / 10).toFixed(1);
  return minutes ? `${minutes}:${seconds.padStart(4, "0")}` : seconds;
}

/** The clock with its buttons. `onTime` is called with its time whenever that changes. */
class Player {
  #media;
  #request = 0;
  #button = document.getElementById("play");
  #timeline = document.getElementById("timeline");
  #rate = document.getElementById("rate");

  constructor(duration, onTime) {
    this.duration = duration;
    this.onTime = onTime;
    this.#timeline.max = duration;
    this.#timeline.addEventListener("input", () => this.seek(this.#timeline.valueAsNumber));
    this.#rate.addEventListener("change", () => (this.#media.playbackRate = Number(this.#rate.value)));
    this.#button.addEventListener("click", () => this.toggle());

    const video = document.querySelector("video");
    this.#use(video ?? new Stopwatch(duration));
    if (video) {
      video.addEventListener("click", () => this.toggle());
      video.addEventListener("error", () => {
        video.parentElement.replaceChildren("This browser cannot play the video.");
        this.#use(new Stopwatch(duration));
      });
      loadVideo(video, document.getElementById("video-data").textContent);
    }
  }

  seek(time) {
    this.#media.currentTime = clamp(time, 0, this.duration);
    this.refresh();
  }

  toggle() {
    // A pause that comes before the video has started rejects the promise, and is no fault.
    if (this.#media.paused) this.#media.play().catch(() => this.refresh());
    else this.#media.pause();
  }

  /** Show the clock's time; and while it runs, go on doing so at each frame. */
  refresh() {
    const time = Math.min(this.#media.currentTime, this.duration);
    this.#timeline.value = time;
    this.#button.setAttribute("aria-pressed", !this.#media.paused);
    document.getElementById("time").textContent = clockText(time);
    this.onTime(time);
    cancelAnimationFrame(this.#request);
    if (!this.#media.paused) this.#request = requestAnimationFrame(() => this.refresh());
  }

  #use(media) {
    this.#media = media;
    for (const type of ["play", "seeked"]) media.addEventListener(type, () => this.refresh());
  }
}
