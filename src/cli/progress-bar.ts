import { effect } from '@preact/signals-core';
import { INDEX_PHASES } from '../index/model';
import type { Dumps } from '../tools/dumps/dumps';
import { harmless } from './terminal';

const BAR_WIDTH = 24;

/** On a terminal, shows how far indexing has come, until the function that this returns is called. */
export function showProgress(dumps: Dumps, afterwards = ''): () => void {
  const { stderr } = process;
  if (!stderr.isTTY) return () => undefined;
  // A line that wraps could not be written over.
  const draw = (line: string) => void stderr.write(`\r\x1b[K${line.slice(0, (stderr.columns || 80) - 1)}`);
  const stop = effect(() => {
    const dump = dumps.open.value.find(({ state }) => state.value === 'indexing');
    if (!dump) return draw(dumps.open.value.length > 0 ? afterwards : '');
    const { phase, fraction } = dump.progress.value ?? { phase: INDEX_PHASES[0], fraction: 0 };
    const done = (INDEX_PHASES.indexOf(phase) + fraction) / INDEX_PHASES.length;
    const bar = '█'.repeat(Math.round(done * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    draw(`${bar} ${String(Math.round(done * 100)).padStart(3)}% ${phase}: ${harmless(dump.fileName)}`);
  });
  let shown = true;
  return () => {
    stop();
    if (shown) draw('');
    shown = false;
  };
}
