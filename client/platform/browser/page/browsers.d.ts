// What the page uses and TypeScript's own list lacks.
interface Navigator {
  audioSession?: { type: string }; // Safari
}

interface PerformanceElementTiming extends PerformanceEntry {
  identifier: string;
  renderTime: number;
}

// Only in a worker.
declare var FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };
