import { openDB, type IDBPDatabase } from 'idb';

/**
 * A database that opens on first use, and again once it has been lost or has failed to open. A newer release in
 * another tab, or someone clearing the site's data, never waits for it.
 */
export function lastingDatabase<Schema>(
  name: string,
  create: (empty: IDBPDatabase<Schema>) => void,
): () => Promise<IDBPDatabase<Schema>> {
  let connection: Promise<IDBPDatabase<Schema>> | undefined;
  const forget = () => void (connection = undefined);
  return () =>
    (connection ??= openDB<Schema>(name, 1, {
      upgrade: create,
      blocking(_current, _wanted, event) {
        (event.target as IDBDatabase).close();
        forget();
      },
      terminated: forget,
    }).catch((error: unknown) => {
      forget();
      throw error;
    }));
}
