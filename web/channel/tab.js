// What a tab remembers across reloads.

/** Web storage throws when it is full or switched off. @template T @param {() => T} use */
export function guarded(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** Read a value, after writing it if one is given. @param {string} key @param {string} [value] */
export function tab(key, value) {
  const name = `bayesboard.${key}`;
  if (value !== undefined) guarded(() => sessionStorage.setItem(name, value));
  return guarded(() => sessionStorage.getItem(name));
}
