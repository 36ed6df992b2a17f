/** Sounds and confetti. */

import { fill, h, tween } from "./dom.js";
import { icon } from "./icons.js";
import { recall, remember } from "./memory.js";
import { iconButton } from "./widgets.js";

/** Notes in hertz. */
const TUNES = { move: [440, 587], refusal: [165], win: [523, 659, 784, 1047], loss: [392, 330, 262] };
const NOTE_SECONDS = 0.08;
const CONFETTI = ["#f0483e", "#2f7df6", "#ffc91f", "#27a857", "#9552e8", "#ff8fc0"];

/** @type {AudioContext | undefined} */
let audio;

/** @param {keyof typeof TUNES} tune */
export function chime(tune) {
  if (!recall("sound", false)) return;
  audio ??= new AudioContext();
  for (const [index, frequency] of TUNES[tune].entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const [note, volume] = [new OscillatorNode(audio, { type: "triangle", frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 3 * NOTE_SECONDS);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 3 * NOTE_SECONDS);
  }
}

export function soundToggle() {
  const toggle = iconButton("sound", "Sound", () => {
    remember("sound", !recall("sound", false));
    show();
    chime("move");
  });
  const show = () => {
    const isOn = recall("sound", false);
    fill(toggle, icon(isOn ? "sound" : "silence")).ariaPressed = String(isOn);
  };
  show();
  return toggle;
}

/** @param {Element} stage */
export function confetti(stage) {
  for (let index = 0; index < 70; index++) {
    const scrap = h("i", { class: "confetti", style: { background: CONFETTI[index % CONFETTI.length] } });
    const [x, rise] = [(Math.random() - 0.5) * stage.clientWidth, 60 + Math.random() * 260];
    const flight = [
      { translate: "0 0", rotate: "0deg", opacity: 1, easing: "ease-out" },
      { translate: `${x * 0.7}px ${-rise}px`, opacity: 1, offset: 0.35, easing: "ease-in" },
      { translate: `${x}px 260px`, rotate: `${Math.random() * 1400}deg`, opacity: 0 },
    ];
    stage.append(scrap);
    tween(scrap, flight, 1300 + Math.random() * 900, { easing: "linear" }).onfinish = () => scrap.remove();
  }
}
