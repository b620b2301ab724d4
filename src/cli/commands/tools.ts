import { parseArgs } from 'node:util';
import { CATALOGUE, TOOLS } from '../../tools/catalogue';
import { toolHelp } from '../../tools/manual';
import { complain, EXIT, type ExitCode, print } from '../terminal';

const HOW_TO_CALL = `Call one with: holdfast call TOOL reason='why' name=value…
With no window or server running, add heapDump=PATH.
A tool's arguments: holdfast tools TOOL
The method, and the common arguments: holdfast call open_heap_dumps reason='read the method'`;

/** `holdfast tools [TOOL]` */
export default async function tools(args: string[]): Promise<ExitCode> {
  const [wanted] = parseArgs({ args, allowPositionals: true }).positionals;
  const tool = TOOLS.find(({ name }) => name === wanted);
  if (wanted && !tool) {
    await complain(
      `There is no tool "${wanted}". The tools are: ${TOOLS.map(({ name }) => name).join(', ')}.`,
    );
    return EXIT.refused;
  }
  await print(`${tool ? toolHelp(tool).replace(/^### |`/gm, '') : overview()}\n\n${HOW_TO_CALL}`);
  return EXIT.done;
}

function overview(): string {
  const width = Math.max(...TOOLS.map(({ name }) => name.length));
  const sections = Object.entries(CATALOGUE).map(([title, listed]) =>
    [title, ...listed.map(({ name, description }) => `  ${name.padEnd(width)}  ${description}`)].join('\n'),
  );
  return sections.join('\n\n');
}
