/** The file cannot be indexed at all. The message is for a person. */
export class UnreadableDump extends Error {
  override name = 'UnreadableDump';
}
