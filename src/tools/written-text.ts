// Every note and verdict that leaves the window, for an agent or a report, is read through here.
import type { MaskQuotesArgs } from '../analyses/mask-quotes';
import { hasSecretShape } from '../heap/masking/secret-shapes';
import { MASKED, type Visibility } from '../heap/obj';
import { isFileNeeded } from '../heap/refusal';
import { exceeds } from '../investigation/exposure';
import type { Author } from '../investigation/notes';

export type Writing = Author & { quotesPerson?: boolean } & ({ text: string } | { reason: string });
/** Bound to `masked`. */
type Ask = (question: 'maskQuotes', args: MaskQuotesArgs) => Promise<string[]>;

export interface Texts {
  /** Undefined for what is withheld. */
  textOf(writing: Writing): string | undefined;
  /** Whether some are withheld only because checking them takes the dump's file. */
  needsFile: boolean;
}

/**
 * Nothing says which words came from the heap, so a text is judged by what its author could see. A person sees
 * everything, and theirs is checked. An agent's is not, or it could test a guess by writing it down.
 */
export function textsForAgent(
  writings: readonly Writing[],
  { visibility, ask }: { visibility: Visibility; ask: Ask },
): Promise<Texts> {
  const shown = writings.filter(({ exposure }) => !exceeds(exposure, visibility));
  const needsCheck = ({ agent, quotesPerson = false }: Writing) =>
    visibility === 'masked' && (agent === undefined || quotesPerson);
  return checked(shown, needsCheck, (texts) => ask('maskQuotes', { texts }));
}

/** A report is there to pass on what was found, so it has every text, without the values that it leaves out. */
export function textsForReport(writings: readonly Writing[], values: Visibility, ask: Ask): Promise<Texts> {
  const needsCheck = ({ agent, exposure }: Writing) =>
    values !== 'all' && (agent === undefined || exposure !== 'none');
  return checked(writings, needsCheck, (texts) =>
    ask('maskQuotes', { texts, everyValue: values === 'none' }),
  );
}

async function checked(
  writings: readonly Writing[],
  needsCheck: (writing: Writing) => boolean,
  maskQuotes: (texts: string[]) => Promise<string[]>,
): Promise<Texts> {
  const doubtful = writings.filter(needsCheck);
  const masked =
    doubtful.length === 0
      ? []
      : await maskQuotes(doubtful.map((writing) => maskShapes(wordsOf(writing)))).catch((error: unknown) => {
          if (!isFileNeeded(error)) throw error;
        });
  const texts = new Map<Writing, string | undefined>(writings.map((writing) => [writing, wordsOf(writing)]));
  doubtful.forEach((writing, at) => texts.set(writing, masked?.[at]));
  return { textOf: (writing) => texts.get(writing), needsFile: !masked };
}

const wordsOf = (writing: Writing) => ('text' in writing ? writing.text : writing.reason);

const maskShapes = (text: string) =>
  text
    .split(/(\n\s*\n)/)
    .map((paragraph) => (hasSecretShape(paragraph) ? MASKED : paragraph))
    .join('');
