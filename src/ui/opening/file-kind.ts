export type FileKind = 'dump' | 'mapping' | 'investigation';

/** Past the comments that R8 starts a mapping with. */
const HEAD_BYTES = 16_384;

/** Whatever is neither of the others is opened as a dump, which says what it is if it is not one. */
export async function kindOf(file: File): Promise<FileKind> {
  // A dump's open waits for no read.
  if (/\.hprof(\.gz)?$/i.test(file.name)) return 'dump';
  // By name too, so that a damaged one is refused for what it was meant to be.
  if (/\.holdfast\.json$/i.test(file.name)) return 'investigation';
  if (/^mapping.*\.txt$/i.test(file.name)) return 'mapping';
  const head = await file
    .slice(0, HEAD_BYTES)
    .text()
    .catch(() => '');
  if (/^\s*\{/.test(head) && head.includes('"holdfast-investigation"')) return 'investigation';
  const firstLine = head.split(/[\r\n]/).find((line) => /^\s*[^\s#]/.test(line)) ?? '';
  return /^\S+ -> \S+:$/.test(firstLine.trim()) ? 'mapping' : 'dump';
}
