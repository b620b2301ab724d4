import type { Answered } from './reply';

const MOST = 3;
const LONGEST = 200;
const FOLLOW_UP = /^[\s>*_-]{0,8}follow[- ]?up[*_]{0,2}:[*_\s]*(\S.*)$/i;

/** A reply's text, apart from the lines in which the model suggests what to ask next. */
export function splitFollowUps(text: string): { prose: string; followUps: string[] } {
  const lines = text.split('\n');
  // A long line is part of the answer, whatever it starts with.
  const suggestionIn = (line: string) =>
    line.length <= LONGEST ? FOLLOW_UP.exec(line.trim())?.[1] : undefined;
  return {
    prose: lines
      .filter((line) => !suggestionIn(line))
      .join('\n')
      .trim(),
    followUps: lines.flatMap((line) => suggestionIn(line)?.replace(/`|\*\*/g, '') ?? []),
  };
}

/** What each tool's answer leads to, for a model that suggests nothing. */
const NEXT: Record<string, string[]> = {
  heap_overview: ['What is holding the most memory?'],
  histogram: ['Who holds the instances of the largest class?', 'Group that by package'],
  dominator_tree: ['Why is the largest of these still alive?', 'What is inside the largest of these?'],
  leak_suspects: ['Which reference should be cleared to free it?', 'What is inside the first suspect?'],
  find_objects: ['Why is the largest of these still alive?'],
  describe_object: ['What keeps it alive?', 'What does it retain?'],
  chain_from_gc_root: ['Which reference should be cleared to free it?'],
  duplicate_strings: ['Who holds the most repeated string?'],
};

export function followUpsOf(text: string, answers: Answered[]): string[] {
  const { followUps } = splitFollowUps(text);
  const usual = answers.toReversed().flatMap(({ name }) => NEXT[name] ?? []);
  return [...new Set(followUps.length > 0 ? followUps : usual)].slice(0, MOST);
}
