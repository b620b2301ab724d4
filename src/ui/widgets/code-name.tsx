import { withoutHiddenSuffix } from '../../heap/wording';

/** A qualified name or a frame, which wraps between its parts and not in the middle of a word. */
export function CodeName({ text }: { text: string }) {
  const parts = withoutHiddenSuffix(text).split(/(?=\()|(?<=\w\.)(?!java:|kt:)/);
  return <>{parts.map((part, at) => (at === 0 ? part : [<wbr />, part]))}</>;
}
