// Plays a song with clicks. Both run on the audio clock, so a click is exactly where the beat is said to be.

const LOOK_AHEAD = 1.5; // seconds of clicks kept scheduled; timers in a hidden tab fire once a second
export const LONGEST_SECONDS = 20 * 60; // the whole song is decoded into memory

export class Player {
  beats = [];
  onChange = () => {};
  #context;
  #clicks; // the gain that this stretch of play sends its clicks through
  #buffer;
  #source;
  #timer;
  #zero = 0; // the audio clock at the song's time 0
  #restingAt = 0;
  #clicking = true;

  get loaded() { return Boolean(this.#buffer); }
  get playing() { return Boolean(this.#source); }

  get position() {
    if (!this.playing) return this.#restingAt;
    return Math.max(this.#restingAt, this.#context.currentTime - (this.#context.outputLatency ?? 0) - this.#zero);
  }

  set clicking(on) {
    this.#clicking = on;
    if (this.#clicks) this.#clicks.gain.value = Number(on);
  }

  async load(bytes, signal) {
    this.#context ??= new AudioContext();
    const buffer = await this.#context.decodeAudioData(bytes).catch(() => {
      throw new Error("This browser cannot play this kind of audio. The analysis is not affected.", { cause: "format" });
    });
    signal.throwIfAborted();
    this.#buffer = buffer;
  }

  unload() {
    this.pause();
    this.#buffer = undefined;
    this.#restingAt = 0;
  }

  play() {
    this.pause();
    const context = this.#context;
    context.resume();
    if (this.#restingAt >= this.#buffer.duration - 0.2) this.#restingAt = 0;
    this.#zero = context.currentTime + 0.05 - this.#restingAt;
    this.#source = new AudioBufferSourceNode(context, { buffer: this.#buffer });
    this.#source.connect(new GainNode(context, { gain: 0.6 })).connect(context.destination);
    this.#source.onended = () => this.pause();
    this.#source.start(this.#zero + this.#restingAt, this.#restingAt);
    this.#clicks = new GainNode(context, { gain: Number(this.#clicking) });
    this.#clicks.connect(context.destination);

    const due = this.beats.filter((beat) => beat.time >= this.#restingAt).reverse();
    const schedule = () => {
      while (due.length && due.at(-1).time < this.position + LOOK_AHEAD) this.#click(due.pop());
    };
    schedule();
    this.#timer = setInterval(schedule, 250);
    this.onChange();
  }

  pause() {
    if (!this.playing) return;
    this.#restingAt = this.position;
    clearInterval(this.#timer);
    this.#source.onended = null;
    this.#source.stop();
    this.#clicks.disconnect();
    this.#source = undefined;
    this.onChange();
  }

  seek(time) {
    const wasPlaying = this.playing;
    this.pause();
    this.#restingAt = time;
    if (wasPlaying) this.play();
    else this.onChange();
  }

  #click(beat) {
    const at = this.#zero + beat.time;
    const tone = new OscillatorNode(this.#context, { frequency: beat.bar_position === 1 ? 1760 : 1175 });
    const envelope = new GainNode(this.#context, { gain: 0.4 });
    envelope.gain.setTargetAtTime(0, at, 0.012);
    tone.connect(envelope).connect(this.#clicks);
    tone.start(at);
    tone.stop(at + 0.08);
  }
}
