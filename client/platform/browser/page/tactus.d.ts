// What the compiled tactus.js offers: Emscripten's helpers, and the C functions marked CALLED_BY_PAGE.
type Pointer = number;

export interface Program {
  HEAPU8: Uint8Array<ArrayBuffer>;
  HEAP32: Int32Array<ArrayBuffer>;
  HEAPF32: Float32Array<ArrayBuffer>;
  FS: {
    mkdirTree(path: string): void;
    readdir(path: string): string[];
    stat(path: string): { mode: number; size: number; mtime: Date };
    isDir(mode: number): boolean;
    readFile(path: string): Uint8Array;
    writeFile(path: string, bytes: Uint8Array): void;
  };
  UTF8ToString(text: Pointer, size?: number): string;
  callMain(args: string[]): void;
  _malloc(size: number): Pointer;
  _free(block: Pointer): void;

  _analysis_take(batch: Pointer, size: number): boolean;
  _decoding_open(song: number): void;
  _decoding_send_next(): void;

  _http_answered(call: Pointer, status: number, fileHash: Pointer, recording: Pointer): void;
  _http_received(call: Pointer, bytes: Pointer, size: number): void;
  _http_finished(call: Pointer, whole: boolean): void;
  _http_check_idle(call: Pointer): void;

  _input_key(timeMs: number, name: Pointer, printed: number, mods: number, down: boolean, repeat: boolean): void;
  _input_character(timeMs: number, codePoint: number): void;
  _input_text(text: Pointer, replacesAll: boolean): void;
  _input_mouse(timeMs: number, x: number, y: number, button: number, mods: number, down: boolean): void;
  _input_touch(timeMs: number, x: number, y: number, finger: number, down: boolean, moved: boolean): void;
  _input_scroll(timeMs: number, x: number, y: number): void;
  _input_is_song(place: Pointer): boolean;
  _input_playlist_entries(bytes: Pointer, size: number): Pointer;
  _input_songs(paths: Pointer): void;
  _input_poll_gamepads(): void;

  _sound_stream_refill(stream: Pointer): void;

  _window_frame(timeMs: number, delayMs: number, width: number, height: number): void;
  _window_between_frames(): void;
  _window_focus_changed(focused: boolean): void;
  _window_fullscreen_changed(on: boolean): void;
  _window_graphics_changed(usable: boolean): void;
  _window_hidden(): void;
  _window_warn(message: Pointer): void;

  _work_run(run: Pointer, request: Pointer, data: Pointer, dataSize: number, song: number, whole: boolean): void;
  _work_progressed(work: Pointer, progress: number): void;
  _work_ended(work: Pointer, errorCode: number, message: Pointer, output: Pointer, size: number): void;
  _work_crashed(work: Pointer, message: Pointer): void;
}

export default function createProgram(options: object): Promise<Program>;
