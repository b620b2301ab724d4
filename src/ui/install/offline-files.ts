export interface AppFile {
  url: string;
  /** Null when the file's name holds a hash of its content. */
  revision: string | null;
  large: boolean;
}

/**
 * The app's own files in the Cache API. Versions share one cache, so an update fetches only what changed, and a tab
 * that still runs the previous version still finds its lazily loaded parts.
 *
 * Workbox's precache would not do: it fetches one file at a time, only while installing, and deletes the previous
 * version's files under the tabs that need them.
 */
export class OfflineFiles {
  readonly #files: Map<string, AppFile>;

  constructor(
    private readonly scope: string,
    files: AppFile[],
  ) {
    this.#files = new Map(files.map((file) => [new URL(file.url, scope).href, file]));
  }

  /** Copies of the app in other folders of the origin have caches of their own. */
  #cache(): Promise<Cache> {
    return caches.open(`holdfast ${this.scope}`);
  }

  #keyOf(url: string): string {
    const revision = this.#files.get(url)?.revision;
    return revision ? `${url}?revision=${revision}` : url;
  }

  /** Whether `url` is a file of this version, or could be one of another. */
  covers(url: string): boolean {
    return this.#files.has(url) || url.startsWith(`${this.scope}assets/`);
  }

  async get(url: string): Promise<Response> {
    return (await (await this.#cache()).match(this.#keyOf(url))) ?? fetch(url);
  }

  /** Fetches whichever of the wanted files are missing, and rejects unless all of them arrive. */
  async store(wanted: (file: AppFile) => boolean = () => true): Promise<void> {
    const cache = await this.#cache();
    const storeOne = async ([url, file]: [string, AppFile]) => {
      if (!wanted(file) || (await cache.match(this.#keyOf(url)))) return;
      const response = await fetch(url, { cache: file.revision ? 'reload' : 'default' });
      if (!response.ok) throw new Error(`${url} answered ${response.status}`);
      await cache.put(this.#keyOf(url), response);
    };
    await Promise.all([...this.#files].map(storeOne));
  }

  async dropOtherVersions(): Promise<void> {
    const cache = await this.#cache();
    const current = new Set([...this.#files.keys()].map((url) => this.#keyOf(url)));
    const others = (await cache.keys()).filter(({ url }) => !current.has(url));
    await Promise.all(others.map((request) => cache.delete(request)));
  }
}
