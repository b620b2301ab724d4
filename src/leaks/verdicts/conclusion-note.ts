import { formatBytes, formatCount } from '../../heap/wording';
import type { Finding } from './conclusion';

/** What only the investigator can say. */
export interface Explanation {
  rootCause: string;
  howToReproduce?: string;
  notChecked?: string;
  reason?: string;
}

/** A class or a field can be named anything, so a name is never left to be read as markdown. */
const code = (name: string) => `\`${name.replace(/[`\p{Cc}]/gu, ' ')}\``;

/** So that the size of one entry is not taken for the size of the leak. */
export const entriesSentence = ({ holderEntries, holder }: Finding): string | undefined =>
  holderEntries === undefined
    ? undefined
    : `This is one of ${formatCount(holderEntries)} entries, and the others may have leaked in the same way. Their holder retains ${formatBytes(holder.retainedBytes)}.`;

/** The markdown that a conclusion adds to the object's note, whoever concludes. */
export function conclusionNote(
  finding: Finding,
  { rootCause, howToReproduce, notChecked, reason }: Explanation,
): string {
  const { faultyReference, applicationField, holder, stuck, freedBytes, alsoHeldBy } = finding;
  const through = applicationField ? `, by way of ${code(applicationField)}` : '';
  return [
    '## Root cause',
    `**Faulty reference:** ${code(faultyReference)}, from ${holder.address} to ${stuck.address}${through}.`,
    rootCause,
    freedBytes > 0 && `**Clearing it frees** ${formatCount(freedBytes)} bytes.`,
    entriesSentence(finding),
    alsoHeldBy.length > 0 && `**Also held by:** ${alsoHeldBy.map(code).join(', ')}.`,
    howToReproduce?.trim() && `**How to reproduce:** ${howToReproduce}`,
    notChecked?.trim() && `**Not checked:** ${notChecked}`,
    reason && `**Why this was concluded:** ${reason}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
