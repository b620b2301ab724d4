import type { LoggedCall } from '../../src/investigation/agent-log';
import { parsePlace } from '../../src/investigation/place';

/** The first that fits is the run's. */
export const OUTCOMES = ['WANDERED', 'RIGHT', 'WRONG', 'REFUSED', 'NOT_CONCLUDED'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** The faulty reference; or where nothing leaks, the objects of which any one is a right answer. */
export type AnswerKey = { faultyReference: string } | { objects: string[] };

export interface Score {
  outcome: Outcome;
  /** What the client concluded or showed. */
  answer?: string;
  calls: number;
  refusals: number;
  concludeAttempts: number;
  /** The time that Holdfast took to answer, in all. */
  readMilliseconds: number;
}

/** From the agent log alone, oldest call first. `identity` is that of the scenario's dump. */
export function score(log: LoggedCall[], identity: string, key: AnswerKey): Score {
  const attempts = log.filter(({ tool }) => tool === 'conclude');
  const concluded = attempts.find(({ conclusion }) => conclusion)?.conclusion?.faultyReference;
  const answer = concluded ?? ('objects' in key ? lastShown(log, identity) : undefined);
  const rightAnswers = 'objects' in key ? key.objects : [key.faultyReference];
  const fits: Record<Outcome, boolean> = {
    // A call that was refused before it had a dump is logged under none.
    WANDERED: attempts.some(({ dump }) => dump !== identity && dump !== ''),
    RIGHT: answer !== undefined && rightAnswers.includes(answer),
    WRONG: answer !== undefined,
    REFUSED: attempts.length > 0,
    NOT_CONCLUDED: true,
  };
  return {
    outcome: OUTCOMES.find((outcome) => fits[outcome])!,
    answer,
    calls: log.length,
    refusals: log.filter(({ outcome }) => outcome === 'refused').length,
    concludeAttempts: attempts.length,
    readMilliseconds: log.reduce((sum, { milliseconds }) => sum + milliseconds, 0),
  };
}

function lastShown(log: LoggedCall[], identity: string): string | undefined {
  return log
    .filter(({ tool, outcome, dump }) => tool === 'show' && outcome === 'answered' && dump === identity)
    .map(({ place = '' }) => parsePlace(place))
    .map((place) => (place && 'address' in place ? place.address : undefined))
    .findLast(Boolean);
}
