// Sound and haptics. The sounds are synthesised, so there is nothing to download.

import { isVisible, vibrate } from "./bridge.js";
import { state } from "./state.js";

/** @type {AudioContext | null} */
let audio = null;
/** @type {AudioBuffer | null} */
let hiss = null;

// A browser lets sound start only from a gesture.
for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(gesture, () => {
    if (!state.welcome?.sound) return;
    audio ??= new AudioContext();
    if (audio.state !== "running") audio.resume().catch(() => {});
  });
}

/** @type {(source: AudioScheduledSourceNode, output: AudioNode, volume: number, seconds: number, delay: number) => void} */
const strike = (source, output, volume, seconds, delay) => {
  const { context } = source;
  const start = context.currentTime + delay;
  const gain = context.createGain();
  gain.gain.setValueAtTime(volume, start);
  gain.gain.exponentialRampToValueAtTime(0.001, start + seconds);
  output.connect(gain).connect(context.destination);
  source.start(start);
  source.stop(start + seconds);
};

function tone(/** @type {number} */ pitch, { volume = 0.12, seconds = 0.3, delay = 0, fall = 1 } = {}) {
  if (!audio) return;
  const wave = new OscillatorNode(audio, { type: "triangle", frequency: pitch });
  wave.frequency.exponentialRampToValueAtTime(pitch * fall, audio.currentTime + delay + seconds);
  strike(wave, wave, volume, seconds, delay);
}

function rustle(/** @type {number} */ pitch, { volume = 0.4, seconds = 0.08, delay = 0 } = {}) {
  if (!audio) return;
  if (!hiss) {
    hiss = audio.createBuffer(1, audio.sampleRate, audio.sampleRate);
    hiss.getChannelData(0).set(Array.from({ length: hiss.length }, () => 2 * Math.random() - 1));
  }
  const noise = new AudioBufferSourceNode(audio, { buffer: hiss });
  const filter = new BiquadFilterNode(audio, { type: "bandpass", frequency: pitch });
  strike(noise, noise.connect(filter), volume, seconds, delay);
}

function tune(/** @type {number[]} */ ...pitches) {
  for (const [n, pitch] of pitches.entries()) tone(pitch, { delay: n * 0.11, seconds: 0.4 });
}

/** @satisfies {Record<string, [() => void, Parameters<typeof vibrate>[0]?]>} */
const CUES = {
  select: [() => rustle(4200, { volume: 0.15, seconds: 0.03 }), "selection"],
  lift: [() => rustle(2600, { volume: 0.2 }), "medium"],
  deal: [
    () => {
      for (let n = 0; n < 12; n++) rustle(3000, { volume: 0.2, seconds: 0.04, delay: n * 0.05 });
    },
  ],
  play: [() => rustle(1700)],
  pass: [() => tone(220, { seconds: 0.09, fall: 0.7 })],
  bomb: [
    () => {
      rustle(220, { volume: 1, seconds: 0.7 });
      tone(130, { volume: 0.5, seconds: 0.55, fall: 0.25 });
    },
    "heavy",
  ],
  gift: [() => tune(587, 784), "light"],
  wind: [() => rustle(900, { volume: 0.3, seconds: 0.8 })],
  turn: [() => tune(784, 1047), "medium"],
  hurry: [() => tone(988, { seconds: 0.08 }), "light"],
  alarm: [() => tune(880, 880), "warning"],
  out: [() => tune(659, 784, 988)],
  won: [() => tune(523, 587, 659, 784, 880, 1047), "success"],
  lost: [() => tune(440, 392, 330)],
  talk: [() => tone(620, { seconds: 0.1, fall: 1.5 })],
  refused: [() => tone(160, { seconds: 0.15 }), "error"],
};

export function cue(/** @type {keyof typeof CUES} */ name) {
  const [sound, touch] = CUES[name];
  if (!isVisible()) return;
  if (state.welcome?.sound && audio?.state === "running") sound();
  if (state.welcome?.haptics && touch) vibrate(touch);
}
