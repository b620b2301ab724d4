import { isSecretName } from './secret-names';

// Every repetition is bounded, so that hostile text costs time in proportion to its length.
const SHAPES = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY/,
  /\beyJ[\w-]{8,500}\.[\w-]{8}/, // JSON Web Token
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/, // AWS
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|dop_v1_|shpat_|whsec_)(?=[\w-]{0,40}[A-Z\d])[\w-]{20}/,
  /\b(?:sk-(?=[\w-]{0,60}\d)[\w-]{20}|[sr]k_(?:live|test)_\w{10})/, // Model providers, Stripe
  /\bxox[abeprs]-[\w-]{10}|hooks\.slack\.com\/services\/\w/,
  /\bAIza[\w-]{35}|\bya29\.[\w-]{20}|\bSG\.[\w-]{16,32}\.[\w-]{16}|\bhvs\.[\w-]{20}/, // Google, SendGrid, Vault
  /\$(?:2[abxy]\$\d\d|argon2(?:id|i|d)|scrypt|pbkdf2[\w-]{0,10})\$\S{16}/, // Password hashes
  /\b[Bb]earer (?=[\w.~+/-]{0,60}[\d._A-Z-])[\w.~+/-]{12}/,
  /\bBasic (?=[A-Za-z\d+/]{1,60}[A-Z\d=])[A-Za-z\d+/=]{8}/,
  /:\/\/[^\s/:@]{0,100}:[^\s/@]{1,200}@/, // A password in a URL
  /\bjdbc:oracle:\w{1,10}:[^\s/@]{1,100}\/[^\s@]{1,200}@/,
];
const ANY_SHAPE = new RegExp(SHAPES.map((shape) => shape.source).join('|'));

/** A name that is given a value, other than a placeholder. */
const ASSIGNMENTS = [
  /(?<![\w.-])([\w.-]{2,80})\\?["']?[ \t]{0,8}[=:][ \t]{0,8}(?:\\?["'])?(?![$#]\{|\{\d?\}|%s|\*\*|null\b|true\b|false\b)[^\s"'\\&;,?)}]/g,
  /<([\w.:-]{2,80})>[^\s<]/g,
  /(?:^|\s)--([\w.-]{2,80}) [^\s-]/g,
];
/** Lets most text skip the search for names. */
const HINT = /pass|secret|cred|key|token|pw|pin|otp|jwt|bearer|auth|cookie|cv[vc]|psk|dsn|session|card/i;

const CARD_NUMBER = /^(?:4\d{3}|5[1-5]\d\d|6011|3[47]\d\d)(?:[ -]?\d){11,12}$/;

/** Whether the text has a credential anywhere in it, going by the text alone. */
export function hasSecretShape(text: string): boolean {
  if (ANY_SHAPE.test(text) || isCardNumber(text)) return true;
  if (!/[=:<]|--/.test(text) || !HINT.test(text)) return false;
  for (const assignment of ASSIGNMENTS) {
    for (const [, name = ''] of text.matchAll(assignment)) {
      if (HINT.test(name) && isSecretName(name)) return true;
    }
  }
  return false;
}

/** By its issuer's prefix and Luhn's check digit. */
function isCardNumber(text: string): boolean {
  if (!CARD_NUMBER.test(text)) return false;
  const digits = [...text.replace(/\D/g, '')].reverse().map(Number);
  const weighted = digits.map((digit, place) => (place % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)));
  return weighted.reduce((sum, digit) => sum + digit) % 10 === 0;
}
