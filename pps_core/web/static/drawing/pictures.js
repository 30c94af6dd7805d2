// The drawing of a step that has no floor: words, a picture, a video, or clips of a recording.

import { html, icon, setText } from "../dom.js";
import { say } from "../language.js";

const RETRY = 1000; // milliseconds before a picture that did not come is asked for again
const PATIENCE = 10_000; // milliseconds before the page says that pictures are late
const STILL = 500; // milliseconds on a clip's first picture
const LONGEST_FRAME = 250; // milliseconds, so that a clip waits while its tab is hidden

const alert = () => html("p", { class: "unloaded", role: "alert" });

function video({ image, caption }) {
  const player = html("video", { src: image, controls: true, playsinline: true });
  const words = html("figcaption", { dir: "auto" }, caption);
  const problem = alert();
  const element = html("figure", { class: "picture" }, player, problem, words);
  player.onloadedmetadata = () => setText(problem, "");
  player.onerror = () => {
    setText(problem, say("This video has not loaded, or cannot be played on this device."));
    setTimeout(() => element.isConnected && player.load(), 3 * RETRY);
  };
  return { element, seek() {} };
}

/**
 * `seek(1.5)` shows the middle of the clip that leads to frame 2, and `seek(-1)` the start of the
 * first frame's. `loading()` is true until every picture has come.
 */
export function pictures(frames) {
  if (/\.(mp4|webm)$/.test(frames[0]?.image)) return video(frames[0]);
  const caption = html("figcaption", { dir: "auto" });
  const problem = alert();
  const element = html("figure", { class: "picture" }, problem, caption);
  const addresses = frames.flatMap(({ clip = [], image }) => [...clip, image]).filter(Boolean);
  const missing = new Set(addresses);
  const images = new Map([...missing].map((src) => [src, load(src)]));
  setTimeout(() => missing.size && complain(), PATIENCE);

  function complain() {
    setText(
      problem,
      say("The pictures have not loaded yet. Check the connection; we keep trying."),
    );
  }

  function load(src) {
    const onerror = () => {
      complain();
      setTimeout(() => element.isConnected && (image.src = src), RETRY);
    };
    const onload = () => {
      missing.delete(src);
      if (!missing.size) setText(problem, "");
    };
    const smooth = !src.startsWith("data:") && "smooth";
    const alt = say("The robot's situation");
    const image = html("img", { src, alt, class: smooth, onload, onerror });
    return image;
  }

  function seek(position) {
    const next = Math.max(Math.ceil(position), 0);
    const clip = frames[next].clip ?? [];
    const playing = clip.length > 0 && position < next;
    const frame = frames[playing ? next - 1 : Math.max(Math.round(position), 0)];
    const address = playing ? clip[Math.floor((position - next + 1) * clip.length)] : frame.image;
    const [image, shown] = [
      images.get(address ?? frames[next].image),
      element.querySelector("img"),
    ];
    if (image !== shown) {
      shown?.remove();
      if (image) element.prepend(image);
    }
    // In a lead-up the caption keeps its room, but is not yet true.
    setText(caption, (frame ?? frames[0]).caption);
    caption.classList.toggle("early", !frame);
    element.classList.toggle("words", !image);
  }
  seek(0);
  return { element, seek, loading: () => missing.size > 0 };
}

/** Plays what led up to a question, whose `keys` wait for it. Gives the button that replays it. */
export function leadUp({ frames: [frame] }, drawing, keys) {
  if (!frame?.clip?.length) return null;
  let request;
  function play() {
    cancelAnimationFrame(request);
    let [elapsed, before] = [-STILL, null];
    drawing.seek(-1);
    request = requestAnimationFrame(function tick(now) {
      if (before !== null && !drawing.element.isConnected) return;
      if (!drawing.loading()) elapsed += Math.min(now - (before ?? now), LONGEST_FRAME);
      before = now;
      const position = Math.min(Math.max(elapsed, 0) / (1000 * frame.seconds) - 1, 0);
      drawing.seek(position);
      if (position < 0) request = requestAnimationFrame(tick);
      else for (const key of keys) key.disabled = false;
    });
  }
  for (const key of keys) key.disabled = true;
  play();
  return html("button", { class: "replay", onclick: play }, icon("replay"), say("Replay"));
}
