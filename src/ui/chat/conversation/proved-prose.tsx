import { TriangleAlert } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { claimsIn, keepingUnits, type Claim } from '../../../chat/proof/claims';
import { linesOfClaims, type Fact } from '../../../chat/proof/evidence';
import type { Reply } from '../../../chat/run/reply';
import { formatCount } from '../../../heap/wording';
import { Markdown } from '../../markdown/markdown';
import { PlaceLink } from '../../widgets/links';
import { placeOfCall, useThread } from '../thread';

interface ProseProps {
  text: string;
  reply: Reply;
}

/** A model's markdown, in which every address and size either links to its source or is flagged. */
export function ProvedProse({ text: written, reply }: ProseProps) {
  const text = keepingUnits(written);
  return <Markdown text={text} annotate={useProofs({ text, reply })} />;
}

/** The same for a line of plain text. */
export function ProvedLine(props: ProseProps) {
  return <>{useProofs(props)(props.text, (words) => words)}</>;
}

function useProofs({ text, reply }: ProseProps) {
  const evidence = useThread().evidenceFor(reply);
  const lineOf = useMemo(() => linesOfClaims(text), [text]);
  return (prose: string, drawRest: (words: string) => ComponentChildren): ComponentChildren => {
    const pieces: ComponentChildren[] = [];
    let done = 0;
    for (const claim of claimsIn(prose)) {
      const fact = evidence.find(claim, lineOf(claim));
      pieces.push(
        drawRest(prose.slice(done, claim.at)),
        fact ? <Proved claim={claim} fact={fact} /> : <Unproved claim={claim} />,
      );
      done = claim.at + claim.text.length;
    }
    return [...pieces, drawRest(prose.slice(done))];
  };
}

function Proved({ claim, fact: { call, key, value, subject, words } }: { claim: Claim; fact: Fact }) {
  const source = placeOfCall(useThread(), call.id, words ?? value);
  const from = `${call.result.ref}, ${call.name}`;
  const ref = <span class="result-ref">{call.result.ref}</span>;
  if (claim.kind !== 'address') {
    const title = words
      ? `The summary in ${from} says ${words}`
      : `${key}${subject ? ` of ${subject}` : ''} is ${formatCount(Number(value))} in ${from}`;
    return (
      <PlaceLink class="proved" place={source} title={title}>
        {claim.text}
        {ref}
      </PlaceLink>
    );
  }
  return (
    <span class="proved-address">
      <PlaceLink class="mono" place={{ kind: 'object', address: claim.address }} title={subject}>
        {claim.text}
      </PlaceLink>
      <PlaceLink class="proved" place={source} title={`${claim.text} is in ${from}`}>
        {ref}
      </PlaceLink>
    </span>
  );
}

function Unproved({ claim }: { claim: Claim }) {
  return (
    <mark
      class="unproved"
      title={`No tool result in this chat has this ${claim.kind}. The model worked it out or made it up.`}
    >
      {claim.text}
      <span class="unproved-tag">
        <TriangleAlert /> unsupported
      </span>
    </mark>
  );
}
