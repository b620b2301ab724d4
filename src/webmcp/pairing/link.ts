/** What lets a window in: a link's code, which works once, or the key that it gets in return. */
export interface Pass {
  port: number;
  code?: string;
  key?: string;
}

export const commandOrigin = (port: number, scheme = 'http'): string => `${scheme}://127.0.0.1:${port}`;

/** In the fragment, so that the host of the app never sees it. */
export const pairingLink = (appUrl: string, { port, code }: Pass): string => `${appUrl}#pair=${port}.${code}`;

export function passIn(url: string): Pass | undefined {
  const [, port, code] = /#pair=(\d{1,5})\.([\w-]+)$/.exec(url) ?? [];
  return code && Number(port) < 2 ** 16 ? { port: Number(port), code } : undefined;
}
