import type { Download, FileHandle } from '../base/handles';

export type MenuCommand = 'open' | 'open-folder' | 'add' | 'sample' | 'close' | 'report' | 'shortcuts';

export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

export interface PickOptions {
  title: string;
  choose: 'file' | 'files' | 'folder';
}

/** What differs between the desktop app and a browser. */
export interface Host {
  /** Opens the line to the engine, and returns the function that sends on it. */
  connect(receive: (text: string) => void, onLost: () => void): (text: string) => void;
  /** Empty if the user cancels. */
  pickFiles(options: PickOptions): Promise<FileHandle[]>;
  adoptFiles(dropped: File[]): Promise<FileHandle[]>;
  /** False if the user cancels. */
  save(download: Download): Promise<boolean>;
  /** Prints an HTML download. */
  savePdf(download: Download): Promise<boolean>;
  /** For what lies around the page: the title bar, menus and dialogs. */
  setTheme(theme: Theme): void;
  onMenu(listener: (command: MenuCommand) => void): void;
}
