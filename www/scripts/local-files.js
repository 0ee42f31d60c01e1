// Keeps the files and folders that the user has opened, and hands out one file at a time. Nothing is read here.

/** @typedef {() => Promise<File>} Getter */
/** @typedef {Map<string, Getter>} Files By their paths inside the source. */
/**
 * @typedef {object} Source
 * @property {string} name
 * @property {() => Promise<Files>} list
 * @property {boolean} [isSnapshot] A file chooser's files cannot be read once they have changed.
 */

const MAX_FILES = 1_000_000;
/** It also ends a loop of links. */
const MAX_DEPTH = 24;

/** @param {number} count */
function checkCount(count) {
  if (count > MAX_FILES) throw new RangeError(`it holds more than the limit of ${MAX_FILES} files`);
}

/**
 * @param {FileSystemDirectoryHandle | FileSystemDirectoryEntry} folder
 * @returns {Promise<(FileSystemHandle | FileSystemEntry)[]>}
 */
async function childrenOf(folder) {
  if ('kind' in folder) return Array.fromAsync(folder.values());
  const reader = folder.createReader();
  const children = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return children;
    children.push(...batch);
  }
}

/**
 * @param {any} item
 * @returns {item is FileSystemDirectoryHandle | FileSystemDirectoryEntry}
 */
const isFolder = (item) => item?.kind === 'directory' || item?.isDirectory === true;

/**
 * Handles and dropped entries give the file as it is at the time of asking.
 * @param {any} item
 * @returns {Getter}
 */
function getterOf(item) {
  if (item instanceof File) return async () => item;
  if (item?.kind === 'file') return () => item.getFile();
  if (item?.isFile) return () => new Promise((resolve, reject) => item.file(resolve, reject));
  throw new TypeError('data must be addresses, files or folder handles');
}

/**
 * @param {FileSystemDirectoryHandle | FileSystemDirectoryEntry} top
 * @returns {Source}
 */
function folderSource(top) {
  const list = async () => {
    /** @type {Files} */
    const files = new Map();
    /** @type {(folder: typeof top, prefix: string, depth: number) => Promise<unknown>} */
    const walk = async (folder, prefix, depth) => {
      const below = [];
      for (const child of await childrenOf(folder)) {
        if (child.name.startsWith('.')) continue;
        if (!isFolder(child)) files.set(prefix + child.name, getterOf(child));
        // A subfolder that cannot be listed shows up as missing files, and the rest still opens.
        else if (depth < MAX_DEPTH && files.size <= MAX_FILES)
          below.push(walk(child, `${prefix}${child.name}/`, depth + 1).catch(() => {}));
      }
      return Promise.all(below);
    };
    await walk(top, '', 0);
    return files;
  };
  return { name: top.name, list };
}

/**
 * Each folder of a pick is a source, and its other files together are one.
 * @param {any[]} items
 * @returns {Source[]}
 */
function sourcesOf(items) {
  const files = items.filter((item) => !isFolder(item));
  const byFolder = Map.groupBy(files, (file) => file?.webkitRelativePath?.split('/', 1)[0] ?? '');
  const groups = [...byFolder].map(([folder, group]) => {
    /** @type {Files} */
    const listed = new Map();
    for (const file of group) {
      const getter = getterOf(file);
      listed.set(folder ? file.webkitRelativePath.slice(folder.length + 1) : file.name, getter);
    }
    const name = folder || (group.length > 1 ? `${group[0].name} and ${group.length - 1} more` : group[0].name);
    return { name, list: async () => listed, isSnapshot: group[0] instanceof File };
  });
  return [...items.filter(isFolder).map(folderSource), ...groups];
}

export class LocalFiles {
  /** @type {Map<string, Source & {files: Files, read: Set<File>}>} */
  #sources = new Map();
  #count = 0;

  /**
   * Files that follow each other in `data` are one pick, as is a list inside it. An archive on its own keeps the place
   * that the caller gave it.
   * @param {any[]} data
   */
  async addresses(data) {
    /** @type {(string | any[])[]} */
    const picks = [];
    /** @type {any[] | undefined} */
    let run;
    for (const item of data) {
      const isAlone = isFolder(item) || (!item?.webkitRelativePath && /\.(zip|mpq)$/i.test(item?.name));
      if (typeof item === 'string' || item instanceof URL) picks.push(String(item));
      else if (Array.isArray(item) || item instanceof FileList) picks.push([...item]);
      else if (isAlone) picks.push([item]);
      else if (run && run === picks.at(-1)) run.push(item);
      else {
        run = [item];
        picks.push(run);
      }
    }
    const roots = picks.flatMap(
      (pick) => /** @type {(string | Source)[]} */ (Array.isArray(pick) ? sourcesOf(pick) : [pick]),
    );
    return Promise.all(roots.map((root) => (typeof root === 'string' ? root : this.#add(root))));
  }

  /** @param {Source} source */
  async #add(source) {
    this.#count += 1;
    const url = `local:${this.#count}:${encodeURIComponent(source.name.toWellFormed())}/`;
    this.#sources.set(url, { ...source, files: await this.#list(source), read: new Set() });
    return url;
  }

  /** @param {Source} source */
  async #list(source) {
    try {
      const files = await source.list();
      checkCount(files.size);
      // Archives that were unpacked on another system leave the folders in the names.
      return new Map([...files].map(([path, getter]) => [path.replaceAll('\\', '/'), getter]));
    } catch (cause) {
      throw new Error(`${source.name} cannot be opened: ${/** @type {Error} */ (cause).message}`, { cause });
    }
  }

  /**
   * A file; for a source's own address, its name and its paths.
   * @param {string} url
   */
  async read(url) {
    const end = url.indexOf('/') + 1;
    const source = this.#sources.get(url.slice(0, end));
    if (!source) return null;
    if (end === url.length) return [source.name, [...source.files.keys()].join('\0')];
    const file = await source.files.get(decodeURIComponent(url.slice(end)))?.();
    if (file && source.isSnapshot) source.read.add(file);
    return file ?? null;
  }

  /** @param {string[]} urls */
  async refresh(urls) {
    for (const source of urls.flatMap((url) => this.#sources.get(url) ?? [])) {
      await Promise.all([...source.read].map((file) => file.slice(0, 1).arrayBuffer())).catch(() => {
        const message = `${source.name} has changed, and the browser reads it again only if you choose it again.`;
        throw Object.assign(new DOMException(message, 'NotReadableError'), { source: source.name });
      });
      source.files = await this.#list(source);
    }
  }

  /**
   * Lets go of all sources but these, and tells whether there were any.
   * @param {string[]} urls
   */
  keepOnly(urls) {
    const unused = [...this.#sources.keys()].filter((url) => !urls.includes(url));
    for (const url of unused) this.#sources.delete(url);
    return unused.length > 0;
  }
}
