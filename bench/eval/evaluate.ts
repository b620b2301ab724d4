import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { bin } from '../../package.json';
import { SCENARIOS } from './scenarios';
import { OUTCOMES } from './score';
import { runTrial, type Trial } from './trial';

const USAGE = `npm run eval -- --client COMMAND [--runs 5] [--timeout 600] [--cost REGEX] [SCENARIO…]
The scenarios are: ${Object.keys(SCENARIOS).join(', ')}.`;
const OPTIONS = {
  client: { type: 'string' },
  runs: { type: 'string', default: '5' },
  timeout: { type: 'string', default: '600' },
  cost: { type: 'string' },
} as const;
const MEDIANS = {
  calls: 'Calls',
  refusals: 'Refusals',
  concludeAttempts: 'Concludes',
  readMilliseconds: 'Read ms',
  cost: 'Cost',
};

type Result = Trial & { scenario: string; cost?: number };

/** Prints a row as each scenario ends, and keeps every run in results.json. Resolves to the exit code. */
export async function evaluate(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const names = positionals.length > 0 ? positionals : Object.keys(SCENARIOS);
  const [runs, timeoutSeconds] = [values.runs, values.timeout].map(Number);
  const program = resolve(import.meta.dirname, '../..', bin.holdfast);
  if (
    !values.client ||
    !(runs >= 1 && timeoutSeconds > 0) ||
    names.some((name) => !Object.hasOwn(SCENARIOS, name))
  ) {
    return fail(USAGE);
  }
  if (!existsSync(program)) return fail('Run npm run build first.');

  const parent = mkdtempSync(join(tmpdir(), 'run-'));
  const results: Result[] = [];
  const columns = ['Scenario', ...OUTCOMES, ...Object.values(MEDIANS)];
  for (const cells of [columns, columns.map(() => '---')]) printRow(cells);
  for (const scenario of names) {
    for (let run = 0; run < runs; run++) {
      const setup = { client: values.client, program, timeoutSeconds };
      const trial = await runTrial(SCENARIOS[scenario], join(parent, String(results.length + 1)), setup);
      // A client that cannot start must not read as a model that cannot think.
      if (trial.exitCode !== 0 && trial.calls === 0) {
        return fail(`The client failed before it called a tool. Its output is in ${trial.transcript}.`);
      }
      const cost = values.cost && new RegExp(values.cost).exec(readFileSync(trial.transcript, 'utf8'))?.[1];
      results.push({ scenario, ...trial, cost: cost ? Number(cost) : undefined });
    }
    printRow([scenario, ...summarise(results.filter((result) => result.scenario === scenario))]);
  }
  // Only now: it holds the answers, and a client with file tools could find it.
  writeFileSync(
    join(parent, 'results.json'),
    JSON.stringify({ client: values.client, results }, undefined, 2),
  );
  console.log(`\nFigures are medians. Every run is in ${join(parent, 'results.json')}`);
  return 0;
}

function summarise(results: Result[]): string[] {
  const counts = OUTCOMES.map((each) => results.filter(({ outcome }) => outcome === each).length);
  const medians = (Object.keys(MEDIANS) as (keyof typeof MEDIANS)[]).map((figure) => {
    const sorted = results.flatMap((result) => result[figure] ?? []).sort((a, b) => a - b);
    return sorted.length > 0
      ? String((sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2)
      : '';
  });
  return [...counts.map((count) => `${count}/${results.length}`), ...medians];
}

const printRow = (cells: string[]) => console.log(`| ${cells.join(' | ')} |`);
const fail = (message: string) => (console.error(message), 2);
