import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatLink } from '../../investigation/link';
import { titleOf } from '../screens';
import { PlaceLink } from '../widgets/links';
import { isLikelyProse, mentionsIn } from './mentions';
import { useMentions, type Target } from './use-mentions';
import { vetLink } from './vet-link';
import './markdown.css';

/** The lexer takes quadratic time on some runs of punctuation, so a longer text is shown as it was written. */
const LONGEST_PARSED = 20_000;

/** Draws a stretch of prose, and hands the parts that it has nothing to say about to `drawRest`. */
type Annotate = (prose: string, drawRest: (words: string) => ComponentChildren) => ComponentChildren;

/** Empty inside a link, where nothing else may be one. */
interface Linking {
  targets?: ReadonlyMap<string, Target>;
  annotate?: Annotate;
}

/**
 * Markdown from anyone: a person, an agent or a model. It becomes Preact nodes and never HTML, so tags show as
 * text, an image fetches nothing, and links are vetted. With `annotate`, every word passes through that, and the
 * author's own links stay text: a model that heap text has steered could put a secret in one.
 */
export function Markdown({ text, annotate }: { text: string; annotate?: Annotate }) {
  const tokens = useMemo(() => lex(text), [text]);
  const linking = { targets: useMentions(text), annotate };
  return <div class="markdown">{tokens ? draw(tokens, linking) : <pre>{linked(text, linking)}</pre>}</div>;
}

function lex(text: string): Token[] | undefined {
  try {
    return text.length > LONGEST_PARSED ? undefined : Lexer.lex(text, { gfm: true, breaks: true });
  } catch {
    // Nested deeper than the stack.
    return undefined;
  }
}

const draw = (tokens: Token[], linking: Linking): ComponentChildren =>
  tokens.map((token) => drawOne(token as MarkedToken, linking));

function drawOne(token: MarkedToken, linking: Linking): ComponentChildren {
  const inside = 'tokens' in token && token.tokens && token.type !== 'link' && draw(token.tokens, linking);
  switch (token.type) {
    case 'space':
    case 'def':
      return null;
    case 'text':
      return inside || linked(decodeEntities(token.text), linking);
    case 'escape':
      return token.text;
    case 'paragraph':
      return <p>{inside}</p>;
    case 'heading':
      return <h3 class={`depth-${token.depth}`}>{inside}</h3>;
    case 'strong':
      return <strong>{inside}</strong>;
    case 'em':
      return <em>{inside}</em>;
    case 'del':
      return <del>{inside}</del>;
    case 'blockquote':
      return <blockquote>{inside}</blockquote>;
    case 'br':
      return <br />;
    case 'hr':
      return <hr />;
    case 'codespan':
      return <code>{linked(token.text, linking, true)}</code>;
    case 'code':
      return <pre>{linked(token.text, linking, true)}</pre>;
    case 'checkbox':
      return (
        <input
          type="checkbox"
          checked={token.checked}
          disabled
          aria-label={token.checked ? 'Done' : 'To do'}
        />
      );
    case 'list': {
      const items = draw(token.items, linking);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'list_item':
      return <li class={token.task ? 'task' : undefined}>{inside}</li>;
    case 'table':
      return drawTable(token, linking);
    case 'link':
      return linking.annotate ? linked(token.raw, linking) : drawLink(token);
    case 'html':
      return token.block ? <pre>{asWritten(token, linking)}</pre> : asWritten(token, linking);
    default:
      return asWritten(token, linking);
  }
}

const asWritten = ({ raw }: Token, { annotate }: Linking) => annotate?.(raw, (words) => words) ?? raw;

function drawTable({ header, rows }: Tokens.Table, linking: Linking) {
  const cells = (row: Tokens.TableCell[], Cell: 'th' | 'td') => (
    <tr>
      {row.map(({ align, tokens }) => (
        <Cell style={{ textAlign: align ?? 'left' }}>{draw(tokens, linking)}</Cell>
      ))}
    </tr>
  );
  return (
    <table>
      <thead>{cells(header, 'th')}</thead>
      <tbody>{rows.map((row) => cells(row, 'td'))}</tbody>
    </table>
  );
}

function drawLink({ href, text, tokens, raw }: Tokens.Link) {
  const vetted = vetLink(href, location.origin + location.pathname);
  const words = draw(tokens, {});
  if (!vetted) return raw;
  if ('place' in vetted) return <PlaceLink place={vetted.place}>{words}</PlaceLink>;
  if ('link' in vetted) {
    const { fileName, place } = vetted.link;
    return <a href={formatLink(vetted.link)}>{text === href ? `${titleOf(place)} in ${fileName}` : words}</a>;
  }
  // The words could claim any address, so the real host is shown beside them.
  return (
    <a href={vetted.url.href} target="_blank" rel="noopener noreferrer" title={vetted.url.href}>
      {words}
      {text !== href && <span class="muted"> ({vetted.url.host})</span>}
    </a>
  );
}

function linked(prose: string, { targets, annotate }: Linking, isCode = false): ComponentChildren {
  if (annotate) return annotate(prose, (words) => linked(words, { targets }, isCode));
  const pieces: ComponentChildren[] = [];
  let done = 0;
  for (const { at, text } of mentionsIn(prose)) {
    const target = targets?.get(text);
    if (!target || (!isCode && isLikelyProse(text, target.className, prose.slice(Math.max(0, at - 4), at))))
      continue;
    pieces.push(
      prose.slice(done, at),
      <PlaceLink place={target.place} title={target.className}>
        {text}
      </PlaceLink>,
    );
    done = at + text.length;
  }
  return [...pieces, prose.slice(done)];
}

/** Only an entity at a time reaches the parser, never a tag. */
const decodeEntities = (text: string): string =>
  text.replace(
    /&#?\w{1,32};/g,
    (entity) => new DOMParser().parseFromString(entity, 'text/html').body.textContent,
  );
