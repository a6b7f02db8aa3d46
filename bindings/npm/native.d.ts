// What the compiled native.js offers: native.c, some of tactus.h, and Emscripten's helpers.
export default function createLibrary(): Promise<{
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  HEAPF32: Float32Array;
  UTF8ToString(text: number): string;
  _malloc(size: number): number;
  _free(block: number): void;
  _begin(
    rate: number, channels: number, detector: number, count: number, names: number, values: number, onlyBeats: number, out: number,
  ): number;
  _finish(tactus: number, json: number): number;
  _tactus_push_planar(tactus: number, channels: number, frames: number): number;
  _tactus_status_text(status: number): number;
  _tactus_free(tactus: number): void;
}>;
