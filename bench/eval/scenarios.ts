import { ANDROID_SCENARIOS } from './android-scenarios';
import type { Scenario } from './scenario';
import type { AnswerKey } from './score';
import { SERVER_SCENARIOS } from './server-scenarios';

export const SCENARIOS: Record<string, Scenario> = { ...ANDROID_SCENARIOS, ...SERVER_SCENARIOS };

/** A scenario's dump, and what scoring must know of it. */
export function prepare(scenario: Scenario): { bytes: Uint8Array; answer: AnswerKey } {
  if (scenario.key !== undefined) {
    return { bytes: scenario.build().bytes(), answer: { faultyReference: scenario.key } };
  }
  const { dump, answers } = scenario.build();
  return { bytes: dump.bytes(), answer: { objects: answers.map(({ hex }) => hex) } };
}

/** The same for every scenario, so that it does not tell which kind this one is. */
export const promptFor = (dumpPath: string, { source }: Scenario): string =>
  [
    `This process uses too much memory. Its heap dump is ${dumpPath}. Find the cause with Holdfast's tools.`,
    source && 'The source of the version that was dumped is in src/.',
    'If something leaks, finish with conclude. If nothing does, finish by calling show on the one object where the memory accumulates.',
    'No one is here to answer questions.',
  ]
    .filter(Boolean)
    .join(' ');
