/* eslint-disable @typescript-eslint/no-require-imports -- it stands in for a CommonJS module */
const { EventEmitter } = require('node:events');
const Module = require('node:module');

/** As much of Electron as the shell uses. It keeps what it is given, so that tests can look at it and call it. */
function createElectron(folder) {
  const seen = {
    windows: [],
    handlers: new Map(),
    protocols: new Map(),
    session: {},
    /** The answers that dialogs will get, and the options that they were opened with. */
    dialogs: [],
    asked: [],
    popups: [],
    workArea: { width: 1920, height: 1040 },
    print: async (page) => Buffer.from(`PDF of ${await page.text()}`),
    recent: [],
    quits: 0,
  };
  let markReady;
  let isQuitting = false;
  const ready = new Promise((resolve) => (markReady = resolve));
  const needsReady = (what) => {
    if (!seen.isReady) throw new Error(`${what} before the app is ready`);
  };

  const app = Object.assign(new EventEmitter(), {
    isPackaged: true,
    paths: { documents: folder },
    whenReady: () => ready,
    setPath: (name, path) => (app.paths[name] = path),
    getPath: (name) => app.paths[name],
    requestSingleInstanceLock: (data) => ((seen.lockData = data), true),
    addRecentDocument: (path) => seen.recent.push(path),
    quit() {
      if (isQuitting) return;
      let prevented = false;
      isQuitting = true;
      // As in Electron, the promises that the listeners settle run before the quit is called off.
      setTimeout(() => (isQuitting = false));
      app.emit('will-quit', { preventDefault: () => (prevented = true) });
      if (!prevented) seen.quits++;
    },
  });

  const ipcMain = Object.assign(new EventEmitter(), {
    handle: (channel, handler) => seen.handlers.set(channel, handler),
  });
  const ipcRenderer = new EventEmitter();
  const pageEvent = () => ({
    sender: seen.windows[0].webContents,
    senderFrame: { url: seen.windows[0].url },
  });
  ipcRenderer.send = (channel, ...args) => ipcMain.emit(channel, pageEvent(), ...structuredClone(args));
  ipcRenderer.invoke = async (channel, ...args) => {
    try {
      return await seen.handlers.get(channel)(pageEvent(), ...structuredClone(args));
    } catch (error) {
      throw new Error(`Error invoking remote method '${channel}': ${error}`, { cause: error });
    }
  };

  class BrowserWindow extends EventEmitter {
    constructor(options) {
      super();
      needsReady('A window');
      this.options = options;
      this.webContents = Object.assign(new EventEmitter(), {
        setWindowOpenHandler: (handler) => (this.openHandler = handler),
        isDestroyed: () => false,
        isLoading: () => false,
        send: (channel, ...args) => ipcRenderer.emit(channel, {}, ...args),
        printToPDF: (options) => seen.print(this.page, options),
      });
      seen.windows.push(this);
      app.emit('web-contents-created', {}, this.webContents);
    }
    async loadURL(url) {
      this.url = url;
      this.page = await seen.protocols.get(new URL(url).protocol.slice(0, -1))({ url });
    }
    isMinimized = () => false;
    focus() {}
    destroy() {
      this.destroyed = true;
    }
  }

  const keep = (name) => (value) => (seen.session[name] = value);
  const answer = async (_, options) => (seen.asked.push(options), seen.dialogs.shift());
  const electron = {
    app,
    BrowserWindow,
    ipcMain,
    ipcRenderer,
    nativeTheme: {
      themeSource: 'system',
      get shouldUseDarkColors() {
        return this.themeSource === 'dark';
      },
    },
    screen: { getPrimaryDisplay: () => (needsReady('The screen'), { workAreaSize: seen.workArea }) },
    contextBridge: { exposeInMainWorld: (name, value) => (seen[name] = value) },
    webUtils: { getPathForFile: (file) => file.path ?? '' },
    Menu: {
      buildFromTemplate: (template) => Object.assign(template, { popup: () => seen.popups.push(template) }),
      setApplicationMenu: (menu) => (seen.menu = menu),
    },
    dialog: { showOpenDialog: answer, showSaveDialog: answer },
    protocol: {
      registerSchemesAsPrivileged(schemes) {
        if (seen.isReady) throw new Error('A scheme after the app is ready');
        seen.schemes = schemes;
      },
      handle: (scheme, handler) => (needsReady('A protocol'), seen.protocols.set(scheme, handler)),
    },
    session: {
      defaultSession: {
        setPermissionCheckHandler: keep('checkPermission'),
        setPermissionRequestHandler: keep('requestPermission'),
        setSpellCheckerEnabled: keep('spellChecker'),
        setSpellCheckerLanguages: keep('languages'),
        webRequest: { onBeforeRequest: keep('beforeRequest') },
      },
    },
  };
  return { electron, seen, becomeReady: () => ((seen.isReady = true), markReady()) };
}

/** Loads built scripts with the stand-in in the place of the `electron` module. */
function loadWith(electron, path) {
  const load = Module._load;
  Module._load = (request, ...rest) => (request === 'electron' ? electron : load(request, ...rest));
  try {
    Reflect.deleteProperty(require.cache, require.resolve(path));
    require(path);
  } finally {
    Module._load = load;
  }
}

module.exports = { createElectron, loadWith };
