import { nativeTheme } from 'electron';
import { THEMES } from '@shared/api/host';
import { recall, remember } from './memory';

/** The title bar, menus and dialogs take the page's theme. It is kept, so that a window starts in it. */
export function setTheme(name = recall('theme')): Promise<void> {
  nativeTheme.themeSource = THEMES.find((theme) => theme === name) ?? 'system';
  return remember('theme', nativeTheme.themeSource);
}

export const backgroundColor = (): string => (nativeTheme.shouldUseDarkColors ? '#0f1218' : '#f5f6f8');
