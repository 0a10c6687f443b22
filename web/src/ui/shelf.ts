// Keeps what is too large for localStorage: attached files, and unsent messages. Where the browser
// refuses, things are merely not kept.

let database: Promise<IDBDatabase> | undefined;

function settled<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function use<T>(mode: IDBTransactionMode, act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T | undefined> {
  try {
    if (!database) {
      const opening = indexedDB.open("dogged");
      opening.onupgradeneeded = () => opening.result.createObjectStore("shelf");
      database = settled(opening);
    }
    return await settled(act((await database).transaction("shelf", mode).objectStore("shelf")));
  } catch {
    return undefined;
  }
}

const under = (prefix: string) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

export const shelf = {
  put: (key: string, value: unknown) => use("readwrite", (store) => store.put(value, key)),
  remove: (key: string) => use("readwrite", (store) => store.delete(key)),
  clear: () => use("readwrite", (store) => store.clear()),
  keys: async (prefix: string) =>
    ((await use("readonly", (store) => store.getAllKeys(under(prefix)))) ?? []).map(String),
  /** Gives the values whose keys start with a prefix, in the order of their keys. */
  all: async <T>(prefix: string) => (await use<T[]>("readonly", (store) => store.getAll(under(prefix)))) ?? [],
};
