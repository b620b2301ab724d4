/** Mark a credential wherever they stand in a name, run together or not: `dbpassword`, `SECRET_KEY_BASE`. */
const ANYWHERE =
  /password|passwd|passphrase|passcode|secret(?!ar)|credential|apikey|privatekey|accesskey|(?:access|auth|api|refresh|session|bearer)token/;

/** Mark one as a name's last words only: `githubToken` is a credential, and `tokenStream` is not. */
const AT_THE_END = new RegExp(
  '(?:^| )(?:token|pwd|pw|pass|pin|otp|jwt|bearer|auth|authorization|cookie|creds|cvv|cvc|psk|dsn|' +
    '(?:j ?)?session ?id|card ?number|(?:signing|encryption|master|license|client|account|hmac|aes|ssh|app|store) ?key)$',
);

/** Last words that say how a thing is stored, and not what it is. */
const STORAGE_SUFFIX =
  /(?: (?:value|values|string|str|text|bytes|chars|data|hash|hex|base|header|ref|\d+))+$/;

/** Last words of a name that is about a credential, and does not hold one. */
const ABOUT_ONE = new Set(
  (
    'algorithm attribute callback class count enabled encoder error exception expiry factory field file format handler ' +
    'impl index label length location manager message method mode name param parameter path pattern policy prefix prompt ' +
    'property provider required service size spi timeout type uri url'
  ).split(' '),
);

/** Longer text is prose or data, and not a name. */
export const LONGEST_NAME = 120;

/** Whether a field, key or option of this name probably holds a credential. */
export function isSecretName(name: string): boolean {
  if (name.length > LONGEST_NAME) return false;
  // Where a mapping cannot tell two fields apart, it gives both names.
  if (name.includes('|')) return name.split('|').some(isSecretName);
  const words = wordsOf(name).join(' ').replace(STORAGE_SUFFIX, '');
  if (ABOUT_ONE.has(words.slice(words.lastIndexOf(' ') + 1))) return false;
  return ANYWHERE.test(words.replaceAll(' ', '')) || AT_THE_END.test(words);
}

/** `m`, `api` and `key` for `mAPIKey`, and for `M_API_KEY`. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}
