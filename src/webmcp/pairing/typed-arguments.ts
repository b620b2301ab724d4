/**
 * A shell's `name=value` words as the types that a tool takes: `limit=5` is a number and `text=5` is text. What does
 * not fit stays text, for the registry to refuse.
 */
export function typedArguments(schema: object | undefined, words: Record<string, string>) {
  const { properties = {} } = (schema ?? {}) as { properties?: Record<string, { type?: string }> };
  const typed = (text: string, type = 'string'): unknown => {
    if (type === 'string') return text;
    try {
      return JSON.parse(text) ?? text;
    } catch {
      return type === 'array' ? text.split(',') : text;
    }
  };
  return Object.fromEntries(
    Object.entries(words).map(([name, text]) => [name, typed(text, properties[name]?.type)]),
  );
}
