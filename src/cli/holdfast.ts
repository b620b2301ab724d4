#!/usr/bin/env node
import { version } from '../../package.json';
import { makeHomePrivate } from '../storage/node/home';
import { EXIT, type ExitCode, print, USAGE } from './terminal';

type Command = { default(args: string[]): Promise<ExitCode> };

// Each loads only what it needs: a `call` that a running server answers is mostly Node's own start-up.
const COMMANDS = new Map<string, () => Promise<Command>>([
  ['mcp', () => import('./commands/mcp')],
  ['call', () => import('./commands/call')],
  ['tools', () => import('./commands/tools')],
  ['report', () => import('./commands/report')],
]);

async function run(args: string[]): Promise<ExitCode> {
  const [first = '', ...rest] = args;
  if (first === '--version') return print(version).then(() => EXIT.done);
  if (first === 'help' || args.includes('--help') || args.includes('-h')) {
    return print(USAGE).then(() => EXIT.done);
  }
  if (first !== 'tools') makeHomePrivate();
  const load = COMMANDS.get(first);
  return load ? (await load()).default(rest) : (await import('./commands/open')).default(args);
}

// A reader that has had enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

// Exits outright, so that no worker or socket can keep the process alive.
run(process.argv.slice(2)).then(
  (code) => process.exit(code),
  (error: Error) => process.stderr.write(`holdfast: ${error.message}\n`, () => process.exit(EXIT.failed)),
);
