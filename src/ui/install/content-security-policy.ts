/** The app loads only its own files, and connects only to its own origin and to `allowedOrigins`. */
export function contentSecurityPolicy(allowedOrigins: string[] = []): string {
  return [
    "default-src 'none'",
    "script-src 'self' 'wasm-unsafe-eval'",
    "worker-src 'self'",
    "style-src 'self'",
    "img-src 'self' blob: data:",
    "font-src 'self'",
    "manifest-src 'self'",
    ["connect-src 'self'", ...allowedOrigins].join(' '),
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
}

/** The build puts this in the page, because on a first visit no service worker is there to send a header. */
export const POLICY_TAG = `<meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy()}" />`;
