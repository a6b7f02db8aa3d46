export type Band = "low" | "mid" | "high";

/** The same as `tactusd analyze` prints. Times are seconds; strengths, energies and confidences run from 0 to 1. */
export interface Timeline {
  version: number;
  analyzer: { detector: string; revision: string; settings: string };
  duration: number;
  /** Beats a minute; 0 when there are no beats. */
  tempo: number;
  /** The commonest number of beats in a bar. */
  meter: number;
  confidence: number;
  /** LUFS. */
  loudness: number;
  /** The tonic counts semitones from C. */
  key: { tonic: number; mode: "major" | "minor"; confidence: number } | null;
  alternatives: { tempo: number; confidence: number }[];
  /** A bar_position of 1 is the downbeat. */
  beats: { time: number; bar_position: number; strength: number }[];
  onsets: { time: number; band: Band; strength: number }[];
  sustains: { start: number; end: number; band: Band; strength: number }[];
  /** The pitch is a MIDI number. */
  melody: { start: number; end: number; pitch: number; strength: number }[];
  drums: { time: number; kind: "kick" | "snare" | "hat"; strength: number }[];
  /** The same label means the same music again. */
  sections: { start: number; end: number; label: string; energy: number }[];
  /** Each band has `rate` values a second. */
  energy: { rate: number; full_db?: number[] } & Record<Band, number[]>;
}

export interface Options {
  detector?: "net" | "flux" | "grid";
  /** Analysis settings, such as `{ "tracker.tempo_hint": 170 }`. */
  settings?: Record<string, number>;
  /** Finds the same beats, tempo and meter in about half the time, and leaves the rest empty. */
  onlyBeats?: boolean;
}

/**
 * Analyses mono samples, or an array for each channel, with a full scale of 1. It keeps the calling thread busy,
 * so on a page call it from a worker. Bad samples or options reject with a TypeError or a RangeError.
 */
export function analyze(samples: Float32Array | Float32Array[], rate: number, options?: Options): Promise<Timeline>;
